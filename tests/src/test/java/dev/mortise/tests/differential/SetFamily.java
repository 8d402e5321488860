package dev.mortise.tests.differential;

import static dev.mortise.tests.differential.Dice.words;

import java.util.List;

/** Sets in every encoding, and as inputs of the commands of sorted sets. */
final class SetFamily implements Family {
    @Override
    public List<List<String>> setUp(Dice dice) {
        return List.of(
                words(
                        "CONFIG",
                        "SET",
                        "set-max-intset-entries",
                        dice.pick(0, 3, 512),
                        "set-max-listpack-entries",
                        dice.pick(0, 4, 128)),
                words("SADD", "a", dice.repeat((int) dice.pick(1, 1, 90, 300), () -> dice.between(-9, 400))),
                words("SADD", "b", dice.repeat((int) dice.pick(1, 1, 90, 300), () -> dice.between(-9, 400))));
    }

    @Override
    public List<String> draw(Dice dice) {
        String key = dice.key();
        return switch (dice.between(0, 18)) {
            case 0, 1, 2, 3 -> words("SADD", key, dice.some(() -> member(dice)));
            case 4, 5 -> words(dice.word("SREM SMISMEMBER"), key, dice.some(() -> member(dice)));
            case 6 -> words("SISMEMBER", key, member(dice));
            case 7 -> words(dice.word("SCARD SMEMBERS"), key);
            case 8 -> words("SMOVE", key, dice.key(), member(dice));
            case 9 -> words("SPOP", key, dice.oneIn(3) ? null : dice.pick(-1, 0, 2, 1000));
            case 10 -> words("SRANDMEMBER", key, dice.maybe(dice.between(-5, 5)));
            case 11 -> words("SSCAN", key, 0, dice.maybe("MATCH", "[a-d1]*"), "COUNT", 1000);
            case 12 -> words(dice.word("SUNION SINTER SDIFF"), dice.some(dice::key));
            case 13 -> words(dice.word("SUNIONSTORE SINTERSTORE SDIFFSTORE"), key, dice.some(dice::key));
            case 14 ->
                words(dice.word("SINTERCARD ZINTERCARD"), dice.countedKeys(), dice.maybe("LIMIT", dice.between(-1, 3)));
            case 15 -> words(dice.word("ZUNION ZINTER ZDIFF"), SortedSetFamily.inputs(dice), dice.maybe("WITHSCORES"));
            case 16 ->
                dice.oneIn(3)
                        ? words(dice.word("ZUNIONSTORE ZINTERSTORE ZDIFFSTORE"), key, dice.countedKeys())
                        : words("SADD", key, dice.between(-3, 3));
            default -> dice.keyCommand(key);
        };
    }

    private static Object member(Dice dice) {
        return dice.oneIn(4)
                ? SortedSetFamily.member(dice)
                : dice.pick(
                        dice.between(-3, 3),
                        dice.between(-3, 3),
                        dice.word("32768 -32769 2147483648 -9223372036854775808"));
    }

    @Override
    public List<List<String>> inspect(String key) {
        return List.of(words("SMEMBERS", key), words("ZRANGE", key, 0, -1, "WITHSCORES"), words("PEXPIRETIME", key));
    }

    /** A pop is predictable if it takes nothing or everything. */
    @Override
    public boolean isPredictable(List<String> command) {
        return !command.get(0).equals("SPOP")
                || command.size() > 3
                || (command.size() == 3 && !command.get(2).equals("2"));
    }

    @Override
    public boolean agree(List<String> command, Object redis, Object mortise) {
        return switch (command.get(0)) {
            case "SMEMBERS", "SUNION", "SINTER", "SDIFF", "SPOP" -> Replies.sameInAnyOrder(redis, mortise);
            case "SRANDMEMBER" -> Replies.sameShape(redis, mortise);
            case "SSCAN" -> Replies.sameScan(command, redis, mortise, 1);
            default -> Replies.close(redis, mortise, 0, 0);
        };
    }
}
