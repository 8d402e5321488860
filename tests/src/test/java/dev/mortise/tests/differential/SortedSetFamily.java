package dev.mortise.tests.differential;

import static dev.mortise.tests.differential.Dice.words;

import java.util.List;

/** Sorted sets, with thresholds low enough that scripts meet both encodings. */
final class SortedSetFamily implements Family {
    /** All its scores are 0, since Redis leaves ranges by name unspecified otherwise. */
    private static final String LEX_KEY = "lex";

    @Override
    public List<List<String>> setUp(Dice dice) {
        return List.of(
                words("CONFIG", "SET", "zset-max-listpack-entries", dice.pick(0, 4, 128)),
                words("ZADD", LEX_KEY, dice.repeat(9, () -> words(0, member(dice)))));
    }

    @Override
    public List<String> draw(Dice dice) {
        String key = dice.key();
        return switch (dice.between(0, 23)) {
            case 0, 1, 2, 3 -> words("ZADD", key, dice.some(() -> words(score(dice), member(dice))));
            case 4, 5 ->
                words(
                        "ZADD",
                        key,
                        dice.repeat(dice.between(1, 3), () -> dice.word("NX XX GT LT CH INCR ch")),
                        dice.repeat(dice.between(1, 2), () -> words(score(dice), member(dice))));
            case 6 -> words("ZINCRBY", key, score(dice), member(dice));
            case 7 -> words(dice.word("ZREM ZMSCORE"), key, dice.some(() -> member(dice)));
            case 8 -> words(dice.word("ZRANK ZREVRANK ZSCORE"), key, member(dice), dice.maybe("WITHSCORE"));
            case 9 -> words(dice.word("ZCOUNT ZCOUNT ZREMRANGEBYSCORE"), key, bound(dice), bound(dice));
            case 10 -> words(dice.word("ZLEXCOUNT ZLEXCOUNT ZREMRANGEBYLEX"), LEX_KEY, name(dice), name(dice));
            case 11 ->
                words(
                        dice.word("ZRANGE ZREVRANGE ZREMRANGEBYRANK"),
                        key,
                        dice.between(-6, 6),
                        dice.between(-6, 6),
                        dice.maybe("WITHSCORES"));
            case 12 ->
                words(
                        dice.word("ZRANGEBYSCORE ZREVRANGEBYSCORE"),
                        key,
                        bound(dice),
                        bound(dice),
                        dice.shuffled(limit(dice), dice.maybe("WITHSCORES")));
            case 13 -> words(dice.word("ZRANGEBYLEX ZREVRANGEBYLEX"), LEX_KEY, name(dice), name(dice), limit(dice));
            case 14 -> words("ZRANGE", range(dice), dice.maybe("WITHSCORES"));
            case 15 -> words("ZRANGESTORE", key, range(dice));
            case 16 -> words(dice.word("ZPOPMIN ZPOPMAX"), key, dice.maybe(dice.between(-1, 3)));
            case 17 ->
                words("ZMPOP", dice.countedKeys(), dice.word("MIN MAX"), dice.maybe("COUNT", dice.between(0, 3)));
            case 18 -> words(dice.word("ZUNION ZINTER ZDIFF"), inputs(dice), dice.maybe("WITHSCORES"));
            case 19 -> words(dice.word("ZUNIONSTORE ZINTERSTORE ZDIFFSTORE"), key, inputs(dice));
            case 20 -> words("ZINTERCARD", dice.countedKeys(), dice.maybe("LIMIT", dice.between(-1, 3)));
            case 21 -> words("ZRANDMEMBER", key, dice.maybe(dice.between(-5, 5), dice.maybe("WITHSCORES")));
            case 22 -> words("ZSCAN", key, 0, dice.maybe("MATCH", "[a-d]*"), "COUNT", 1000);
            default -> dice.oneIn(7) ? words("ZCARD", key) : dice.oneIn(30) ? blockingPop(dice) : dice.keyCommand(key);
        };
    }

    private static List<String> blockingPop(Dice dice) {
        return words(dice.pick(
                words(dice.word("BZPOPMIN BZPOPMAX"), dice.some(dice::key), Timeouts.SHORT),
                words(
                        "BZMPOP",
                        Timeouts.SHORT,
                        dice.countedKeys(),
                        dice.word("MIN MAX"),
                        dice.maybe("COUNT", dice.between(0, 3)))));
    }

    static String member(Dice dice) {
        return (String) dice.pick(
                dice.word("a b c d e f"),
                dice.word("a b c d e f"),
                dice.word("aa ab 1 10 -3 \u00ff"),
                dice.oneIn(4) ? dice.pick("", "m".repeat(70)) : "g");
    }

    static Object score(Dice dice) {
        return dice.pick(
                dice.between(-3, 3),
                dice.between(-3, 3),
                dice.between(-40, 40) / 8.0,
                dice.word("inf -inf +inf 1e17 1e-7 0.1 12345.678 9007199254740993"));
    }

    private static String bound(Dice dice) {
        return (dice.oneIn(3) ? "(" : "")
                + dice.pick(score(dice), score(dice), dice.word("-inf +inf Infinity -Infinity"));
    }

    private static String name(Dice dice) {
        return dice.oneIn(3) ? dice.word("- +") : dice.word("( [") + member(dice);
    }

    private static List<String> limit(Dice dice) {
        return dice.maybe("LIMIT", dice.between(-1, 3), dice.between(-1, 4));
    }

    private static List<String> range(Dice dice) {
        return words(
                dice.pick(
                        words(dice.key(), dice.between(-6, 6), dice.between(-6, 6)),
                        words(dice.key(), bound(dice), bound(dice), "BYSCORE"),
                        words(LEX_KEY, name(dice), name(dice), "BYLEX")),
                dice.shuffled(dice.maybe("REV"), limit(dice)));
    }

    static List<String> inputs(Dice dice) {
        List<String> keys = dice.countedKeys();
        return words(
                keys,
                dice.shuffled(
                        dice.maybe("WEIGHTS", dice.repeat(keys.size() - 1, () -> dice.word("1 2 -1 0 0.5 inf"))),
                        dice.maybe("AGGREGATE", dice.word("SUM MIN MAX COUNT"))));
    }

    @Override
    public List<List<String>> inspect(String key) {
        return List.of(
                words("ZRANGE", key, 0, -1, "WITHSCORES"), words("PEXPIRETIME", key), words("ZRANGE", LEX_KEY, 0, -1));
    }

    @Override
    public boolean isPredictable(List<String> command) {
        return (!command.contains("BYLEX") || command.contains(LEX_KEY)) && Timeouts.endsSoon(command);
    }

    @Override
    public boolean agree(List<String> command, Object redis, Object mortise) {
        return switch (command.get(0)) {
            case "ZRANDMEMBER" -> Replies.sameShape(redis, mortise);
            case "ZSCAN" -> Replies.sameScan(command, redis, mortise, 2);
            default -> Replies.close(redis, mortise, 0, 0);
        };
    }
}
