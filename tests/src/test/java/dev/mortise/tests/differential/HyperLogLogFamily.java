package dev.mortise.tests.differential;

import static dev.mortise.tests.differential.Dice.words;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.List;

/** HyperLogLogs, whose very bytes must agree. */
final class HyperLogLogFamily implements Family {
    private static final long MULTIPLIER = 0xC6A4A7935BD1E995L;
    private static final long INVERSE =
            BigInteger.valueOf(MULTIPLIER).modInverse(BigInteger.TWO.pow(64)).longValue();
    private static final String STALE_COUNT = "\0\0\0\0\0\0\0\u0080";

    @Override
    public List<List<String>> setUp(Dice dice) {
        return List.of(words("CONFIG", "SET", "hll-sparse-max-bytes", dice.pick(0, 30, 300, 3000, 100_000)));
    }

    @Override
    public List<String> draw(Dice dice) {
        String key = dice.key();
        return switch (dice.between(0, 15)) {
            case 0, 1, 2, 3, 4 -> words("PFADD", key, dice.repeat(dice.between(0, 3), () -> element(dice)));
            case 5 -> words("PFADD", key, dice.repeat(dice.between(10, 60), () -> dice.between(0, 99_999)));
            case 6, 7, 8 -> words("PFCOUNT", key);
            case 9 -> words("PFCOUNT", key, dice.some(dice::key));
            case 10 -> words("PFMERGE", key, dice.repeat(dice.between(0, 2), dice::key));
            case 11 -> words("GET", key);
            case 12, 13 -> words("DEL", key);
            case 14 ->
                words("SET", key, dice.oneIn(4) ? dice.pick("HYLL", 12, "HYLL\0\0\0\0" + STALE_COUNT) : value(dice));
            default -> BitmapFamily.disturb(dice, key);
        };
    }

    private static Object element(Dice dice) {
        if (dice.oneIn(3)) {
            return dice.word("e \u00ff").repeat(dice.between(0, 20)) + dice.between(0, 99);
        }
        // Neighbours of one rank make runs join, and chance would never give a rank that is too high for a run.
        int register = Math.floorMod(dice.between(-8, 8) + (int) dice.pick(0, 0, 65, 9000), 1 << 14);
        int rank = dice.oneIn(60) ? dice.between(31, 51) : dice.between(1, 2);
        return withHash((1L << 13 << rank) | register);
    }

    /** Undoes each step of the hash of eight bytes. */
    private static String withHash(long hash) {
        long mixed = (fold(fold(hash) * INVERSE) * INVERSE) ^ 0xADC83B19L ^ (MULTIPLIER << 3);
        long element = Long.reverseBytes(fold(mixed * INVERSE) * INVERSE);
        return new String(ByteBuffer.allocate(Long.BYTES).putLong(element).array(), ISO_8859_1);
    }

    private static long fold(long bits) {
        return bits ^ (bits >>> 47);
    }

    /** A valid value that few additions would reach. */
    private static String value(Dice dice) {
        if (dice.oneIn(3)) {
            String ranks = String.join("", dice.repeat(24, () -> (char) dice.between(0, 255)));
            return "HYLL\0\0\0\0" + STALE_COUNT + ranks.repeat(511) + "\0".repeat(24);
        }
        // Runs that could be joined or written shorter. Those of 64 registers make up the whole.
        List<String> patterns = List.of(
                "?",
                "@?",
                "\u001f\u001f",
                "\u0083\u0080\u0080\u0081\u0084\u00862\u00fc",
                "\u0080\0\u0084\u0080".repeat(16));
        StringBuilder runs = new StringBuilder();
        int variety = dice.between(1, patterns.size() - 1);
        for (int left = 256; left > 0; ) {
            int zeros = dice.oneIn(6) ? Math.min(left, dice.between(2, 6)) : 0;
            int code = 0x4000 | (64 * zeros - 1);
            runs.append(
                    zeros == 0
                            ? patterns.get(dice.between(0, variety))
                            : (char) (code >> 8) + "" + (char) (code & 0xFF));
            left -= Math.max(zeros, 1);
        }
        return "HYLL\1\0\0\0" + STALE_COUNT + runs;
    }

    @Override
    public List<List<String>> inspect(String key) {
        return List.of(words("GET", key), words("PFCOUNT", key), words("PEXPIRETIME", key));
    }
}
