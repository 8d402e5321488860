package dev.mortise.tests.differential;

import static dev.mortise.tests.differential.Dice.words;

import java.util.List;

/** Transactions around commands whose replies are exact. */
final class TransactionFamily implements Family {
    @Override
    public List<String> draw(Dice dice) {
        String key = dice.key();
        return switch (dice.between(0, 11)) {
            case 0, 1 -> words("MULTI");
            case 2, 3 -> words("EXEC");
            case 4 -> words(dice.word("DISCARD UNWATCH DBSIZE"));
            case 5 -> words("WATCH", dice.some(dice::key));
            case 6 -> words(dice.word("SET SETNX APPEND"), key, dice.word("1 x"));
            case 7 -> words(dice.word("INCR GET DEL PERSIST"), key);
            case 8 -> words("ZADD", key, dice.between(0, 1), "m");
            case 9 -> words("BZPOPMIN", key, dice.oneIn(20) ? "0.001" : "-1");
            case 10 ->
                words(dice.pick(
                        words("SELECT", dice.between(0, 1)),
                        words("SWAPDB", 0, 1),
                        words("RENAME", key, dice.key()),
                        "FLUSHDB"));
            default -> words(dice.pick("NOSUCH", "PING", words("MOVE", key, 1), words("PUBLISH", "c", "m")));
        };
    }

    @Override
    public List<List<String>> finish() {
        return List.of(words("EXEC"), words("UNWATCH"));
    }

    @Override
    public List<List<String>> inspect(String key) {
        return List.of(words("GET", key), words("ZSCORE", key, "m"));
    }

    @Override
    public boolean isPredictable(List<String> command) {
        return !command.get(0).equals("BZPOPMIN") || command.getLast().matches("0\\.001|-1");
    }
}
