package dev.mortise.types.hyperloglog;

import dev.mortise.api.Bytes;
import dev.mortise.api.CommandException;
import dev.mortise.structures.LittleEndian;

/**
 * A cursor over the runs of a {@link Sparse} value. It ends the command with Redis's error as soon as it sees that they do
 * not cover exactly all registers.
 */
final class Runs {
    /** The lowest bit of each byte. A mask of these marks some bytes of a word. */
    private static final long ONES = 0x0101_0101_0101_0101L;

    private static final long EVEN_BYTES = 0x00FF_00FF_00FF_00FFL;
    private static final int LAST_BYTE = Long.SIZE - Byte.SIZE;

    private final byte[] array;
    private final int offset;
    private final int limit;
    private int at;
    private int previous;
    private int first;
    private int end;

    Runs(Bytes value) {
        this(value, Header.LENGTH, 0);
    }

    /** Starts at a run whose position and first register are known. */
    Runs(Bytes value, int position, int firstRegister) {
        array = value.array();
        offset = value.offset();
        limit = offset + value.length();
        at = offset + position;
        first = firstRegister;
        previous = at;
        enter();
    }

    boolean hasRun() {
        return at < limit;
    }

    int rank() {
        return Sparse.rank(array[at]);
    }

    /** The run's first register. */
    int first() {
        return first;
    }

    /** The register after its last. */
    int end() {
        return end;
    }

    /** Where the run starts in the value. */
    int position() {
        return at - offset;
    }

    int size() {
        return Sparse.size(array[at]);
    }

    /** Where the run before it starts, or where it does itself if the cursor has not moved. */
    int previousPosition() {
        return previous - offset;
    }

    /** The first register of the run at {@link #previousPosition}. */
    int previousFirst() {
        return previous == at ? first : first - Sparse.length(array, previous);
    }

    void next() {
        previous = at;
        at += size();
        first = end;
        enter();
    }

    private void enter() {
        boolean whole = hasRun() && at + size() <= limit;
        end = whole ? first + Sparse.length(array, at) : first;
        if (whole ? end > Registers.COUNT : hasRun() || end != Registers.COUNT) {
            throw new CommandException("INVALIDOBJ Corrupted HLL object detected");
        }
    }

    /** Moves on to the run that has a register. */
    void seek(int register) {
        skipWords(register);
        while (hasRun() && end <= register) {
            next();
        }
    }

    /** Moves past the last run, and so finds any damage on the way. */
    void checkRest() {
        seek(Registers.COUNT);
    }

    /**
     * Passes eight bytes at a time, without a branch for each run, while the runs that start in them lie before the register.
     *
     * <p>A wide run's second byte may look like a first. It is told by the byte before it, which fails only for two wide
     * runs in a row. No server writes those, and they are left to the caller.
     */
    private void skipWords(int register) {
        int position = at;
        int passed = first;
        long lastLooksWide = 0;
        long lastWide = 0;
        for (; position < limit - Long.BYTES; position += Long.BYTES) {
            long word = LittleEndian.getLong(array, position);
            long ranked = (word >>> 7) & ONES;
            long looksWide = (word >>> 6) & ONES & ~ranked;
            long wide = looksWide & ~((looksWide << Byte.SIZE) | (lastLooksWide >>> LAST_BYTE));
            long seconds = (wide << Byte.SIZE) | (lastWide >>> LAST_BYTE);
            int covered = covered(
                    word & ((0x3F * ONES) ^ (0x3C * ranked)), wide, seconds, LittleEndian.getLong(array, position + 1));
            if (passed + covered > register || (looksWide & ~(wide | seconds)) != 0) {
                break;
            }
            passed += covered;
            lastLooksWide = looksWide;
            lastWide = wide;
        }
        if (position > at) {
            at = position + (int) (lastWide >>> LAST_BYTE);
            previous = at - (lastWide >>> (LAST_BYTE - Byte.SIZE) == 0 ? 1 : Sparse.WIDE_SIZE);
            first = passed;
            enter();
        }
    }

    /** The registers in the runs that start in a word, given its length bits and the word that is one byte further on. */
    private static int covered(long lengths, long wide, long seconds, long following) {
        long low = (lengths & ~(0xFF * (wide | seconds))) | (following & (0xFF * wide));
        int high = (int) (((lengths & (0xFF * wide)) * ONES) >>> LAST_BYTE);
        return (high << Byte.SIZE) + sumOfBytes(low) + Long.BYTES - Long.bitCount(seconds);
    }

    private static int sumOfBytes(long word) {
        long pairs = (word & EVEN_BYTES) + ((word >>> Byte.SIZE) & EVEN_BYTES);
        return (int) ((pairs * 0x0001_0001_0001_0001L) >>> (Long.SIZE - Short.SIZE));
    }
}
