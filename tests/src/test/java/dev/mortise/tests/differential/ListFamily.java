package dev.mortise.tests.differential;

import static dev.mortise.tests.differential.Dice.words;

import java.util.List;

/** Lists, with limits low enough that scripts meet every encoding, and lists of many chunks. */
final class ListFamily implements Family {
    @Override
    public List<List<String>> setUp(Dice dice) {
        return List.of(words("CONFIG", "SET", "list-max-listpack-size", dice.pick(0, 2, 5, -1, -2)));
    }

    @Override
    public List<String> draw(Dice dice) {
        String key = dice.key();
        return switch (dice.between(0, 17)) {
            case 0, 1, 2, 3 -> words(dice.word("LPUSH RPUSH"), key, dice.some(() -> element(dice)));
            case 4 -> words(dice.word("LPUSHX RPUSHX"), key, dice.some(() -> element(dice)));
            case 5 -> words(dice.word("LPOP RPOP"), key, dice.maybe(dice.between(-1, 4)));
            case 6 -> words("LMPOP", multiPop(dice));
            case 7 -> words("LMOVE", key, dice.key(), side(dice), side(dice));
            case 8 -> words(dice.word("LRANGE LRANGE LTRIM"), key, index(dice), index(dice));
            case 9 -> words("LINDEX", key, index(dice));
            case 10 -> words("LSET", key, index(dice), element(dice));
            case 11, 12 -> words("LINSERT", key, dice.word("BEFORE AFTER after"), element(dice), element(dice));
            case 13 -> words("LREM", key, dice.between(-2, 2), element(dice));
            case 14, 15 ->
                words(
                        "LPOS",
                        key,
                        element(dice),
                        dice.shuffled(
                                dice.maybe("RANK", dice.between(-3, 3)),
                                dice.maybe("COUNT", dice.between(-1, 3)),
                                dice.maybe("MAXLEN", dice.between(-1, 6))));
            case 16 -> dice.oneIn(12) ? blocking(dice) : words("RPOPLPUSH", key, dice.key());
            default ->
                words(dice.pick(
                        words("LLEN", key),
                        words("LLEN", key),
                        words("TYPE", key),
                        dice.oneIn(3) ? words("SET", key, "v") : words("DEL", key),
                        words("COPY", key, dice.key(), "REPLACE"),
                        words("PEXPIREAT", key, 4_000_000_000_000L)));
        };
    }

    private static List<String> blocking(Dice dice) {
        return words(dice.pick(
                words(dice.word("BLPOP BRPOP"), dice.some(dice::key), Timeouts.SHORT),
                words("BLMOVE", dice.key(), dice.key(), side(dice), side(dice), Timeouts.SHORT),
                words("BRPOPLPUSH", dice.key(), dice.key(), Timeouts.SHORT),
                words("BLMPOP", Timeouts.SHORT, multiPop(dice))));
    }

    private static List<String> multiPop(Dice dice) {
        return words(dice.countedKeys(), side(dice), dice.maybe("COUNT", dice.between(0, 3)));
    }

    private static Object element(Dice dice) {
        return dice.oneIn(12)
                ? "e".repeat((int) dice.pick(0, 254, 255, 1500, 9000))
                : dice.word("a b c d 1 -20 a-longer-one \u00ff");
    }

    private static String side(Dice dice) {
        return dice.word("LEFT RIGHT left");
    }

    private static int index(Dice dice) {
        return dice.between(-9, 9);
    }

    @Override
    public List<List<String>> inspect(String key) {
        return List.of(words("LRANGE", key, 0, -1), words("PEXPIRETIME", key));
    }

    /** On a small list, Redis's {@code LSET} cuts its index down to 32 bits. */
    @Override
    public boolean isPredictable(List<String> command) {
        boolean wraps = command.get(0).equals("LSET")
                && command.size() > 2
                && command.get(2).matches("-?\\d{10,}");
        return !wraps && Timeouts.endsSoon(command);
    }
}
