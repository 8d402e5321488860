package dev.mortise.tests.differential;

import static dev.mortise.tests.differential.Dice.words;

import java.util.List;

/** Bitmaps, short enough to be inline and long enough for several blocks. */
final class BitmapFamily implements Family {
    private static final int LONG_LENGTH = 9000;

    @Override
    public List<String> draw(Dice dice) {
        String key = dice.key();
        return switch (dice.between(0, 15)) {
            case 0, 1 -> words("SETBIT", key, offset(dice), dice.between(0, 1));
            case 2 -> words("GETBIT", key, offset(dice));
            case 3, 4 -> words("BITCOUNT", key, dice.oneIn(4) ? null : words(index(dice), index(dice), unit(dice)));
            case 5, 6 ->
                words(
                        "BITPOS",
                        key,
                        dice.between(0, 1),
                        dice.pick(words(), index(dice), words(index(dice), index(dice), unit(dice))));
            case 7, 8 -> words("BITOP", dice.word("AND OR xor DIFF DIFF1 ANDOR ONE"), key, dice.some(dice::key));
            case 9 -> words("BITOP", "NOT", key, dice.key());
            case 10, 11 -> words("BITFIELD", key, dice.some(() -> step(dice)));
            case 12 ->
                words("BITFIELD_RO", key, dice.some(() -> dice.oneIn(9) ? step(dice) : words("GET", field(dice))));
            case 13 -> words("SET", key, value(dice));
            case 14 -> words(dice.word("DEL DEL STRLEN PERSIST"), key);
            default -> disturb(dice, key);
        };
    }

    /** Shares a key's value, gives it a deadline, or makes it another type. */
    static List<String> disturb(Dice dice, String key) {
        return words(dice.pick(
                words("COPY", key, dice.key(), "REPLACE"),
                words("PEXPIREAT", key, 99_999_999_999_999L),
                words("ZADD", key, 1, "m")));
    }

    private static Object value(Dice dice) {
        String fill = dice.word("\0 \u00ff U");
        return dice.pick(dice.between(-99, 999), "", fill.repeat(dice.between(1, 40)), fill.repeat(LONG_LENGTH));
    }

    private static Object offset(Dice dice) {
        return dice.oneIn(8) ? dice.pick(dice.between(0, 8 * LONG_LENGTH), 1L << 32) : dice.between(0, 200);
    }

    private static Object index(Dice dice) {
        return dice.pick(dice.between(-5, 5), dice.between(-200, 200), dice.between(-LONG_LENGTH, 8 * LONG_LENGTH));
    }

    private static Object unit(Dice dice) {
        return dice.pick(words(), "BYTE", "BIT", "bit");
    }

    private static List<String> step(Dice dice) {
        Object amount = dice.pick(
                dice.between(-3, 3),
                dice.between(-300, 300),
                (long) dice.between(-1, 1) << dice.between(0, 63),
                Long.MAX_VALUE - dice.between(0, 200),
                Long.MIN_VALUE + dice.between(0, 200));
        return words(
                dice.maybe("OVERFLOW", dice.word("WRAP SAT sat FAIL")),
                dice.oneIn(3) ? words("GET", field(dice)) : words(dice.word("SET INCRBY"), field(dice), amount));
    }

    private static List<String> field(Dice dice) {
        return words(
                dice.word("i u") + dice.pick(dice.between(1, 9), dice.between(1, 64), dice.between(62, 64)),
                dice.oneIn(3) ? "#" + dice.between(0, 3) : offset(dice));
    }

    @Override
    public List<List<String>> inspect(String key) {
        return List.of(words("GET", key), words("PEXPIRETIME", key));
    }
}
