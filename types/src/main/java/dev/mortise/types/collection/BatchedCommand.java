package dev.mortise.types.collection;

import dev.mortise.api.Bytes;
import dev.mortise.api.Rewriter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Emits a command that takes any number of elements, such as {@code SADD}, as many of a modest length. */
public final class BatchedCommand {
    private static final int ELEMENTS_PER_COMMAND = 64;

    private final Rewriter.Commands out;
    private final List<Object> words = new ArrayList<>();
    private int elements;

    public BatchedCommand(Rewriter.Commands out, String name, Bytes key) {
        this.out = out;
        Collections.addAll(words, name, key);
    }

    /** Adds the words of one element, which must stay valid until {@link #flush}. */
    public void add(Object... element) {
        Collections.addAll(words, element);
        if (++elements == ELEMENTS_PER_COMMAND) {
            flush();
        }
    }

    /** Emits the elements that are waiting, if there are any. */
    public void flush() {
        if (elements > 0) {
            out.emit(words.toArray());
            words.subList(2, words.size()).clear();
            elements = 0;
        }
    }
}
