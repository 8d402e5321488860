package dev.mortise.types.sort;

import dev.mortise.api.Arguments;
import dev.mortise.api.Bytes;
import dev.mortise.api.CommandException;
import dev.mortise.api.Elements;
import dev.mortise.api.Keys;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The options of {@code SORT}, which choose the elements and their order. */
final class SortQuery {
    static final String SYNTAX =
            "[BY by-pattern:pattern] [LIMIT offset:integer count:integer] [GET get-pattern:pattern]... [ASC|DESC] [ALPHA]";

    private static final Bytes ELEMENT_PATTERN = Bytes.of("#");

    private final List<Lookup> outputs = new ArrayList<>();
    private Lookup weight = Lookup.ELEMENT;
    private boolean keepsOrder;
    private boolean descending;
    private boolean alphabetic;
    private long offset;
    private long limit = -1;
    private @Nullable Bytes destination;

    SortQuery(Arguments args, boolean mayStore) {
        while (args.hasNext()) {
            readOption(args, mayStore);
        }
        if (outputs.isEmpty()) {
            outputs.add(Lookup.ELEMENT);
        }
    }

    private void readOption(Arguments args, boolean mayStore) {
        if (args.nextIs("ASC")) {
            descending = false;
        } else if (args.nextIs("DESC")) {
            descending = true;
        } else if (args.nextIs("ALPHA")) {
            alphabetic = true;
        } else if (args.remaining() > 2 && args.nextIs("LIMIT")) {
            offset = args.nextLong();
            limit = args.nextLong();
        } else if (args.nextIs("BY")) {
            KeyPattern pattern = KeyPattern.parse(args.next());
            keepsOrder |= pattern == null;
            weight = pattern == null ? weight : pattern;
        } else if (args.nextIs("GET")) {
            outputs.add(output(args.next()));
        } else if (mayStore && args.nextIs("STORE")) {
            destination = args.next();
        } else {
            throw CommandException.syntax();
        }
    }

    private static Lookup output(Bytes word) {
        if (word.equals(ELEMENT_PATTERN)) {
            return Lookup.ELEMENT;
        }
        KeyPattern pattern = KeyPattern.parse(word);
        return pattern == null ? (keys, element) -> null : pattern;
    }

    /** What to give for each selected element. */
    List<Lookup> outputs() {
        return outputs;
    }

    @Nullable
    Bytes destination() {
        return destination;
    }

    List<Bytes> select(Elements source, Keys keys) {
        int size = source.size();
        int from = Math.clamp(offset, 0, size);
        int count = (int) (limit < 0 ? size - from : Math.min(limit, size - from));
        if (!keepsOrder) {
            return new Ranking(weight, alphabetic, descending).select(source, keys, from, count);
        }
        if (!source.isOrdered()) {
            // A replay may find the elements in another order, and must store the same list. Redis sorts for scripts
            // too.
            return new Ranking(Lookup.ELEMENT, true, descending).select(source, keys, from, count);
        }
        boolean reversed = descending && source.isOrdered();
        List<Bytes> selected = new ArrayList<>(count);
        source.forEachElement(reversed ? size - from - count : from, count, selected::add);
        if (reversed) {
            Collections.reverse(selected);
        }
        return selected;
    }
}
