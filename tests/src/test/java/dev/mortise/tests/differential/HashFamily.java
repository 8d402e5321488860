package dev.mortise.tests.differential;

import static dev.mortise.tests.differential.Dice.words;

import java.util.List;

/** Hashes and the deadlines of their fields, with thresholds low enough that scripts meet every encoding. */
final class HashFamily implements Family {
    /** The one field that is added to in decimal, so that it only holds numbers which are exact in binary too. */
    private static final String DECIMAL = "decimal";

    /** Absolute deadlines are from here on, and relative ones end long before. */
    private static final long FIXED_SECONDS = 4_000_000_000L;

    @Override
    public List<List<String>> setUp(Dice dice) {
        int[] next = {0};
        return List.of(
                words("CONFIG", "SET", "hash-max-listpack-entries", dice.pick(0, 4, 512, 512)),
                words("HSET", "a", dice.repeat((int) dice.pick(1, 1, 90), () -> words("filler" + next[0]++, "value"))));
    }

    @Override
    public List<String> draw(Dice dice) {
        String key = dice.key();
        return switch (dice.between(0, 19)) {
            case 0, 1, 2 -> words(dice.word("HSET HSET HMSET"), key, dice.some(() -> pair(dice)));
            case 3 -> words("HSETNX", key, pair(dice));
            case 4 -> words(dice.word("HGET HEXISTS HSTRLEN"), key, field(dice));
            case 5 -> words(dice.word("HMGET HDEL"), key, dice.some(() -> field(dice)));
            case 6 -> words(dice.word("HLEN HKEYS HVALS HGETALL"), key);
            case 7 -> words("HINCRBY", key, field(dice), dice.pick(dice.between(-3, 3), Long.MAX_VALUE));
            case 8 -> words("HINCRBYFLOAT", key, DECIMAL, dice.word("0.5 -1.25 3 1e2 -inf one"));
            case 9, 10, 11 -> expire(dice, key);
            case 12, 13 -> words(dice.word("HTTL HPTTL HEXPIRETIME HPEXPIRETIME HPERSIST HGETDEL"), key, fields(dice));
            case 14 -> words("HGETEX", key, dice.shuffled(deadline(dice, "PERSIST"), fields(dice)));
            case 15, 16 -> {
                int count = dice.between(1, 3);
                List<String> pairs = words("FIELDS", count, dice.repeat(count, () -> pair(dice)));
                yield words(
                        "HSETEX",
                        key,
                        dice.shuffled(dice.maybe(dice.word("FNX FXX")), deadline(dice, "KEEPTTL"), pairs));
            }
            case 17 -> words("HRANDFIELD", key, dice.maybe(dice.between(-5, 5), dice.maybe("WITHVALUES")));
            case 18 -> words("HSCAN", key, 0, dice.maybe("MATCH", "[a-d]*"), dice.maybe("NOVALUES"), "COUNT", 1000);
            default -> dice.keyCommand(key);
        };
    }

    /** In ASCII, since an error may quote it, and Mortise's errors are text. */
    private static String field(Dice dice) {
        return SortedSetFamily.member(dice).replace('\u00ff', 'y');
    }

    private static List<String> pair(Dice dice) {
        return words(
                field(dice),
                dice.oneIn(30) ? "v".repeat(dice.between(60, 300)) : dice.pick(dice.between(-9, 99), "text", ""));
    }

    private static List<String> fields(Dice dice) {
        List<String> fields = dice.some(() -> dice.oneIn(8) ? DECIMAL : field(dice));
        return words("FIELDS", fields.size(), fields);
    }

    private static List<String> expire(Dice dice, String key) {
        int form = dice.between(0, 3);
        return words(
                List.of("HEXPIRE", "HPEXPIRE", "HEXPIREAT", "HPEXPIREAT").get(form),
                key,
                amount(dice, form),
                dice.shuffled(dice.maybe(dice.word("NX XX GT LT")), dice.oneIn(20) ? "NX" : null, fields(dice)));
    }

    private static List<String> deadline(Dice dice, String alternative) {
        int form = dice.between(0, 5);
        return form < 4
                ? words(List.of("EX", "PX", "EXAT", "PXAT").get(form), amount(dice, form))
                : words(form == 4 ? alternative : null);
    }

    /** Relative amounts are far apart, so that comparing two does not depend on the clock. */
    private static long amount(Dice dice, int form) {
        long seconds = form < 2 ? 100L * dice.between(10_000, 10_000_000) : FIXED_SECONDS + dice.between(0, 2);
        return dice.oneIn(8) ? 0 : form % 2 == 0 ? seconds : 1000 * seconds + dice.between(0, 1);
    }

    @Override
    public List<List<String>> inspect(String key) {
        return List.of(
                words("HGETALL", key),
                words("HPEXPIRETIME", key, "FIELDS", 8, "a", "b", "c", "d", "e", "f", "g", DECIMAL),
                words("PEXPIRETIME", key));
    }

    @Override
    public boolean isPredictable(List<String> command) {
        return !command.get(0).equals("HINCRBYFLOAT") || !Dice.hasJunk(command);
    }

    @Override
    public boolean agree(List<String> command, Object redis, Object mortise) {
        return switch (command.get(0)) {
            case "HKEYS", "HVALS" -> Replies.sameInAnyOrder(redis, mortise);
            case "HGETALL" -> redis instanceof List && Replies.sameGroups(redis, mortise, 2);
            case "HRANDFIELD" -> Replies.sameShape(redis, mortise);
            case "HSCAN" -> Replies.sameScan(command, redis, mortise, command.contains("NOVALUES") ? 1 : 2);
            case "HTTL", "HPTTL" -> Replies.close(redis, mortise, 5e-5, 0);
            case "HEXPIRETIME" -> fixedOnly(redis, 1).equals(fixedOnly(mortise, 1));
            case "HPEXPIRETIME" -> fixedOnly(redis, 1000).equals(fixedOnly(mortise, 1000));
            default -> false;
        };
    }

    /** Makes the deadlines that depend on the clock equal. */
    private static List<Long> fixedOnly(Object deadlines, long unit) {
        return ((List<?>) deadlines)
                .stream()
                        .map(Long.class::cast)
                        .map(time -> time > 0 && time < FIXED_SECONDS * unit ? 0 : time)
                        .toList();
    }
}
