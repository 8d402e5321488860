package dev.mortise.types.stream;

import static dev.mortise.types.stream.StreamFormat.check;

import dev.mortise.api.Bytes;
import dev.mortise.api.Numbers;
import dev.mortise.types.packed.PackedLists;
import java.util.Arrays;
import java.util.List;

/** Checks the listpacks of a saved stream, and appends the live entries of each as one node. */
final class NodeLoader {
    private final Entries entries;
    private StreamId lastId = StreamId.MIN;
    private List<Bytes> elements = List.of();
    private int position;

    NodeLoader(Entries entries) {
        this.entries = entries;
    }

    void load(StreamId base, byte[] listpack) {
        elements = PackedLists.listpack(listpack);
        position = 0;
        int liveCount = count();
        int deletedCount = count();
        Bytes[] shared = new Bytes[2 * count()];
        Arrays.setAll(shared, i -> i % 2 == 0 ? element() : Bytes.EMPTY);
        check(shared.length > 0 && number() == 0, "a node's header is damaged");

        long lengthBefore = entries.length();
        for (long left = (long) liveCount + deletedCount; left > 0; left--) {
            long flags = number();
            check((flags & ~(StreamFormat.DELETED | StreamFormat.SHARES_NAMES)) == 0, "an entry has unknown flags");
            StreamId id = new StreamId(base.millis() + number(), base.sequence() + number());
            boolean sharesNames = (flags & StreamFormat.SHARES_NAMES) != 0;
            Bytes[] fields = sharesNames ? withValues(shared) : ownFields();
            check(
                    number() == StreamFormat.elementCount(fields.length / 2, sharesNames),
                    "an entry's count of elements is wrong");
            if ((flags & StreamFormat.DELETED) == 0) {
                check(id.isAfter(lastId), "the entries are out of order");
                if (entries.length() == lengthBefore) {
                    entries.startNode(id, shared);
                }
                entries.appendToTail(id, fields, sharesNames);
                lastId = id;
            }
        }
        check(
                position == elements.size() && entries.length() - lengthBefore == liveCount,
                "a node's count of entries is wrong");
    }

    private Bytes[] withValues(Bytes[] shared) {
        Bytes[] fields = new Bytes[shared.length];
        Arrays.setAll(fields, i -> i % 2 == 0 ? shared[i] : element());
        return fields;
    }

    private Bytes[] ownFields() {
        Bytes[] fields = new Bytes[2 * count()];
        check(fields.length > 0, "an entry has no field");
        Arrays.setAll(fields, i -> element());
        return fields;
    }

    private Bytes element() {
        check(position < elements.size(), "a node ends early");
        return elements.get(position++);
    }

    private long number() {
        Bytes element = element();
        check(Numbers.isLong(element), "a node has text in place of a number");
        return Numbers.parseLong(element);
    }

    private int count() {
        long count = number();
        check(count >= 0 && count <= elements.size() - position, "a count in a node is out of range");
        return (int) count;
    }
}
