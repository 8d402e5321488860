package dev.mortise.types.bitmap;

import dev.mortise.api.Bytes;
import java.util.Arrays;

/**
 * Works out a {@code BITOP}, a block at a time.
 *
 * <p>The compiler gives a loop over bytes vector instructions only if all its arrays share one index. So each source's
 * block is first copied to a scratch array, which stays in the cache. As a block of the result is written only when that
 * of every source has been read, the result may overwrite a source.
 */
final class Combiner {
    /** Loops that the compiler has seen to be short get no vector instructions. */
    private static final int MIN_BLOCK = 256;

    private static final int MAX_BLOCK = 2048;

    private final Operator operator;
    private final Bytes[] sources;
    private final int length;
    private final byte[] result;
    private final byte[] operand;

    /** For {@link Operator#ONE}, the bits that have been seen twice. */
    private final byte[] repeated;

    /** Sources that are shorter than the length are padded with zeros. */
    Combiner(Operator operator, Bytes[] sources, int length) {
        this.operator = operator;
        this.sources = sources;
        this.length = length;
        this.result = new byte[Math.clamp(length / 4, MIN_BLOCK, MAX_BLOCK)];
        this.operand = new byte[result.length];
        this.repeated = new byte[operator == Operator.ONE ? result.length : 0];
    }

    void writeTo(byte[] target) {
        for (int left = length; left > 0; left -= result.length) {
            int at = length - left;
            System.arraycopy(block(at), 0, target, at, Math.min(left, result.length));
        }
    }

    private byte[] block(int at) {
        int next = operator.setsFirstApart() ? 1 : 0;
        load(sources[next++], at, result);
        Arrays.fill(repeated, (byte) 0);
        for (; next < sources.length; next++) {
            if (sources[next].length() > at || operator == Operator.AND) {
                add(load(sources[next], at, operand));
            }
        }
        return switch (operator) {
            case AND, OR, XOR -> result;
            case NOT -> not(result);
            case DIFF -> andNot(load(sources[0], at, operand), result);
            case DIFF1 -> andNot(result, load(sources[0], at, operand));
            case ANDOR -> and(result, load(sources[0], at, operand));
            case ONE -> andNot(result, repeated);
        };
    }

    private void add(byte[] block) {
        switch (operator) {
            case AND -> and(result, block);
            case XOR -> xor(result, block);
            case ONE -> {
                orCommon(repeated, result, block);
                or(result, block);
            }
            default -> or(result, block);
        }
    }

    private static byte[] load(Bytes source, int at, byte[] block) {
        int count = Math.clamp((long) source.length() - at, 0, block.length);
        if (count > 0) {
            System.arraycopy(source.array(), source.offset() + at, block, 0, count);
        }
        Arrays.fill(block, count, block.length, (byte) 0);
        return block;
    }

    private static byte[] not(byte[] bits) {
        for (int i = 0; i < bits.length; i++) {
            bits[i] = (byte) ~bits[i];
        }
        return bits;
    }

    private static byte[] and(byte[] bits, byte[] other) {
        for (int i = 0; i < bits.length; i++) {
            bits[i] &= other[i];
        }
        return bits;
    }

    private static byte[] andNot(byte[] bits, byte[] other) {
        for (int i = 0; i < bits.length; i++) {
            bits[i] = (byte) (bits[i] & ~other[i]);
        }
        return bits;
    }

    private static void or(byte[] bits, byte[] other) {
        for (int i = 0; i < bits.length; i++) {
            bits[i] |= other[i];
        }
    }

    private static void xor(byte[] bits, byte[] other) {
        for (int i = 0; i < bits.length; i++) {
            bits[i] ^= other[i];
        }
    }

    private static void orCommon(byte[] bits, byte[] first, byte[] second) {
        for (int i = 0; i < bits.length; i++) {
            bits[i] = (byte) (bits[i] | (first[i] & second[i]));
        }
    }
}
