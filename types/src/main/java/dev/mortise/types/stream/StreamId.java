package dev.mortise.types.stream;

import dev.mortise.api.Bytes;
import dev.mortise.api.Numbers;
import dev.mortise.structures.RowTree;

/** Both halves are unsigned. */
record StreamId(long millis, long sequence) implements Comparable<StreamId> {
    static final StreamId MIN = new StreamId(0, 0);
    static final StreamId MAX = new StreamId(-1, -1);

    static StreamId of(RowTree.Row row) {
        return new StreamId(row.high(), row.low());
    }

    @Override
    public int compareTo(StreamId other) {
        return millis == other.millis
                ? Long.compareUnsigned(sequence, other.sequence)
                : Long.compareUnsigned(millis, other.millis);
    }

    boolean isBefore(StreamId other) {
        return compareTo(other) < 0;
    }

    boolean isAfter(StreamId other) {
        return compareTo(other) > 0;
    }

    boolean isMin() {
        return (millis | sequence) == 0;
    }

    boolean isMax() {
        return (millis & sequence) == -1;
    }

    /** Wraps around after the greatest. */
    StreamId next() {
        return new StreamId(sequence == -1 ? millis + 1 : millis, sequence + 1);
    }

    /** Wraps around before the least. */
    StreamId previous() {
        return new StreamId(sequence == 0 ? millis - 1 : millis, sequence - 1);
    }

    Bytes text() {
        if ((millis | sequence) < 0) {
            return Bytes.of(Long.toUnsignedString(millis) + "-" + Long.toUnsignedString(sequence));
        }
        byte[] text = new byte[2 * Numbers.MAX_LONG_LENGTH];
        int dash = Numbers.print(millis, text, 0);
        text[dash] = '-';
        return Bytes.wrap(text, 0, Numbers.print(sequence, text, dash + 1));
    }

    @Override
    public String toString() {
        return text().toString();
    }
}
