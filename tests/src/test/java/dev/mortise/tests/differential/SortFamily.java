package dev.mortise.tests.differential;

import static dev.mortise.tests.differential.Dice.words;

import java.util.ArrayList;
import java.util.List;

/** {@code SORT} over each type that it takes. */
final class SortFamily implements Family {

    /** The only key that holds a set. */
    private static final String SET_KEY = "set";

    /** No two of its elements have the same text as a weight. Redis leaves the order of such a pair open. */
    private static final String UNTIED_KEY = "untied";

    private static final List<String> NUMBERS = List.of("1", "2", "10", "-3", "2.5", "2.50", "0", "-0", "1e2", "-inf");
    private static final List<String> WORDS = List.of("p", "q", "pq");

    /** The first element has no weight. */
    @Override
    public List<List<String>> setUp(Dice dice) {
        List<List<String>> commands = new ArrayList<>();
        commands.add(words("CONFIG", "SET", "list-max-listpack-size", dice.pick(3, -2)));
        List<String> elements = words(NUMBERS, WORDS);
        commands.add(words("RPUSH", UNTIED_KEY, dice.shuffled(elements.toArray())));
        for (int i = 1; i < elements.size(); i++) {
            String element = elements.get(i);
            commands.add(words("SET", "w_" + element, dice.between(-2, 2) + "." + "0".repeat(i)));
            commands.add(
                    words("SET", "v_" + element + "->", dice.oneIn(20) ? dice.pick("", "text") : dice.between(0, 3)));
            commands.add(words("HSET", "h_" + element, "f", dice.between(-2, 2) + "." + "0".repeat(i)));
        }
        return commands;
    }

    @Override
    public List<String> draw(Dice dice) {
        String key = dice.key();
        return switch (dice.between(0, 11)) {
            case 0, 1 -> words("RPUSH", key, dice.repeat(dice.between(1, 12), () -> element(dice)));
            case 2 -> words("ZADD", key, dice.some(() -> words(dice.between(0, 3), element(dice))));
            case 3 -> words(dice.word("SADD SADD SREM"), SET_KEY, dice.some(() -> element(dice)));
            case 4 -> dice.oneIn(5) ? words("SET", key, "v") : words("DEL", key);
            default -> sort(dice);
        };
    }

    private static List<String> sort(Dice dice) {
        boolean alphabetic = dice.oneIn(3);
        String weights = "w_* w_* nosort h_*->f" + (alphabetic ? "" : " v_*-> w_*->f absent_*");
        String by = dice.oneIn(2) ? dice.word(weights) : "";
        String anyKey = dice.oneIn(3) ? SET_KEY : dice.key();
        return words(
                dice.word("SORT SORT SORT SORT_RO"),
                alphabetic && by.contains("*") ? UNTIED_KEY : anyKey,
                dice.shuffled(
                        alphabetic ? "ALPHA" : null,
                        by.isEmpty() ? null : words("BY", by),
                        dice.maybe("LIMIT", dice.between(-1, 4), dice.between(-1, 4)),
                        dice.maybe(dice.some(
                                () -> words("GET", dice.word("# w_* v_*-> h_*->f h_*->g h_* w_*->f constant")))),
                        dice.maybe("ASC"),
                        dice.maybe("DESC"),
                        dice.oneIn(6) ? words("STORE", dice.key()) : null));
    }

    private static Object element(Dice dice) {
        return dice.pick((dice.oneIn(30) ? WORDS : NUMBERS).toArray());
    }

    @Override
    public List<List<String>> inspect(String key) {
        return List.of(words("TYPE", key), words("LRANGE", key, 0, -1), words("PEXPIRETIME", key));
    }

    /** Of a set that is not sorted, any elements may come, in any order. */
    @Override
    public boolean agree(List<String> command, Object redis, Object mortise) {
        int by = command.indexOf("BY");
        return by > 0
                && command.get(1).equals(SET_KEY)
                && !command.get(by + 1).contains("*")
                && redis instanceof List<?> expected
                && mortise instanceof List<?> actual
                && (command.contains("LIMIT")
                        ? expected.size() == actual.size()
                        : Replies.sameInAnyOrder(expected, actual));
    }
}
