package dev.mortise.types.hyperloglog;

import dev.mortise.api.Bytes;
import dev.mortise.types.string.StringValue;

/**
 * Where some runs of a {@link Sparse} value start, so that an addition reads a few dozen bytes and not thousands. A value
 * that has them is known to be valid.
 *
 * <p>There is one for each block of registers. It is a run that starts at the block's first register, or somewhat before.
 */
final class Landmarks implements StringValue.Note {
    /** A value up to this length is quick to scan, and keeps no note. */
    static final int MAX_UNMARKED_LENGTH = 256;

    private static final int COUNT = 32;
    private static final int BLOCK = Registers.COUNT / COUNT;

    /** Each is a run's position and, in the low half, its first register. */
    private final int[] marks = new int[COUNT];

    Landmarks(Bytes value) {
        Runs runs = new Runs(value);
        for (int i = 0; i < COUNT; i++) {
            runs.seek(i * BLOCK);
            marks[i] = mark(runs.position(), runs.first());
        }
    }

    /** A cursor at a run that ends shortly before the register's, or else at the first. */
    Runs before(Bytes value, int register) {
        for (int i = register / BLOCK; i > 0; i--) {
            Runs runs = new Runs(value, position(marks[i]), (char) marks[i]);
            if (runs.end() <= register) {
                return runs;
            }
        }
        return new Runs(value);
    }

    /** Shifts the marks after a change. Those in its reach fall back to the run before it, whose start has not moved. */
    void follow(Split split, int growth) {
        for (int i = COUNT - 1; position(marks[i]) > split.previousPosition(); i--) {
            marks[i] = position(marks[i]) > split.previousPosition() + Sparse.REACH
                    ? marks[i] + mark(growth, 0)
                    : mark(split.previousPosition(), split.previousFirst());
        }
    }

    private static int mark(int position, int first) {
        return (position << Character.SIZE) | first;
    }

    private static int position(int mark) {
        return mark >>> Character.SIZE;
    }

    @Override
    public int memory() {
        return 32 + Integer.BYTES * COUNT;
    }
}
