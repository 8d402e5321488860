package dev.mortise.tests.differential;

import static dev.mortise.tests.differential.Dice.words;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Streams and groups, on few IDs so that commands meet the same entries. */
final class StreamFamily implements Family {
    /** The index of nodes is no radix tree. The scripts' IDs are ancient, so their records expire, in Redis up to a second later. */
    private static final Set<String> NOT_COMPARED =
            Set.of("pids-tracked", "iids-tracked", "iids-added", "radix-tree-keys", "radix-tree-nodes");

    private static final String GREATEST = "18446744073709551615";
    private static final long HOUR = 3_600_000;

    /** Follows the IDs that a script has added. */
    private int millis;

    @Override
    public List<List<String>> setUp(Dice dice) {
        List<List<String>> commands = new ArrayList<>();
        // Entries are packed differently, so only the extremes of the byte limit cut nodes at the same places.
        commands.add(words(
                "CONFIG",
                "SET",
                "stream-node-max-entries",
                dice.pick(0, 1, 2, 3, 5, 100),
                "stream-node-max-bytes",
                dice.pick(0, 0, 1 << 20, 1)));
        for (millis = 1; millis < 12; millis++) {
            commands.add(words("XADD", "a", millis, fields(dice)));
        }
        commands.add(words("XGROUP", "CREATE", "a", "g", 0));
        commands.add(words("XGROUP", "CREATE", "b", "g", "$", "MKSTREAM"));
        return commands;
    }

    @Override
    public List<String> draw(Dice dice) {
        String key = key(dice);
        return switch (dice.between(0, 25)) {
            case 0, 1, 2, 3, 4, 5 ->
                words(
                        "XADD",
                        key,
                        dice.shuffled(dice.maybe("NOMKSTREAM"), dice.oneIn(4) ? trim(dice) : null),
                        newId(dice),
                        fields(dice));
            case 6 -> words("XTRIM", key, trim(dice));
            case 7 -> words("XRANGE", key, bound(dice, "-"), bound(dice, "+"), count(dice));
            case 8 -> words("XREVRANGE", key, bound(dice, "+"), bound(dice, "-"), count(dice));
            case 9 -> words("XDEL", key, dice.some(() -> id(dice)));
            case 10 -> words(dice.pick(words("XDELEX", key), words("XACKDEL", key, group(dice))), selection(dice));
            case 11 -> words("XREAD", readOptions(dice), streams(dice, () -> dice.pick(id(dice), id(dice), "$", "+")));
            case 12, 13, 14 ->
                words(
                        "XREADGROUP",
                        dice.shuffled(
                                words("GROUP", group(dice), consumer(dice)),
                                readOptions(dice),
                                dice.oneIn(6) ? "NOACK" : null),
                        streams(dice, () -> dice.pick(">", ">", ">", 0, id(dice))));
            case 15 -> words("XACK", key, group(dice), dice.some(() -> id(dice)));
            case 16 ->
                words(
                        "XPENDING",
                        key,
                        group(dice),
                        dice.oneIn(3)
                                ? null
                                : words(
                                        dice.maybe("IDLE", minIdle(dice)),
                                        bound(dice, "-"),
                                        bound(dice, "+"),
                                        dice.between(-1, 9),
                                        dice.maybe(consumer(dice))));
            case 17, 18 ->
                words(
                        "XCLAIM",
                        key,
                        group(dice),
                        consumer(dice),
                        minIdle(dice),
                        dice.some(() -> id(dice)),
                        claimOptions(dice));
            case 19 ->
                words(
                        "XAUTOCLAIM",
                        key,
                        group(dice),
                        consumer(dice),
                        minIdle(dice),
                        bound(dice, "-"),
                        count(dice),
                        dice.maybe("JUSTID"));
            case 20, 21 -> words("XGROUP", groupCommand(dice, key));
            case 23 -> words("XNACK", key, group(dice), dice.word("SILENT FAIL FATAL"), release(dice));
            case 24 ->
                words(
                        "XCFGSET",
                        key,
                        dice.shuffled(
                                dice.maybe("IDMP-DURATION", dice.pick(0, 100, 100, 500)),
                                dice.maybe("IDMP-MAXSIZE", dice.pick(3, 100, 100, 10_001))));
            case 22 ->
                words(
                        "XINFO",
                        dice.pick(
                                words("STREAM", key, dice.maybe("FULL", count(dice))),
                                words("GROUPS", key),
                                words("CONSUMERS", key, group(dice))));
            default ->
                words(dice.pick(
                        words("XLEN", key),
                        words(
                                "XSETID",
                                key,
                                id(dice),
                                dice.maybe("ENTRIESADDED", dice.between(0, 40)),
                                dice.maybe("MAXDELETEDID", id(dice))),
                        words(
                                "XSETID",
                                key,
                                millis,
                                dice.maybe("ENTRIESADDED", dice.between(0, 40)),
                                dice.maybe("MAXDELETEDID", id(dice))),
                        words("COPY", key, dice.key(), "REPLACE"),
                        words(dice.pick(words("SET", "d", "v"), words("DEL", "d"), words("OBJECT", "ENCODING", key)))));
        };
    }

    private static String key(Dice dice) {
        return dice.oneIn(3) ? dice.key() : "a";
    }

    private static String group(Dice dice) {
        return dice.word("g g g h");
    }

    private static String consumer(Dice dice) {
        return dice.word("p q r");
    }

    private static List<String> fields(Dice dice) {
        return dice.repeat(
                dice.oneIn(4) ? 2 : 1,
                () -> words(
                        dice.word("f f f e 7"),
                        dice.pick("v", "", dice.between(-5000, 5000), "w".repeat(dice.oneIn(8) ? 200 : 9))));
    }

    private static List<String> count(Dice dice) {
        return dice.maybe("COUNT", dice.between(-1, 5));
    }

    private String newId(Dice dice) {
        millis += dice.between(0, 1);
        if (dice.oneIn(150)) {
            return dice.word(GREATEST + "-" + GREATEST + " " + millis + "-" + GREATEST + " " + GREATEST + "-* *");
        }
        return millis + dice.pick("", "-*", "-*", "-1").toString();
    }

    private String id(Dice dice) {
        if (dice.oneIn(60)) {
            return dice.word("0-0 - + 1- +3-00 2-x 18446744073709551616 " + GREATEST + "-" + GREATEST);
        }
        return dice.between(dice.oneIn(2) ? 0 : Math.max(0, millis - 8), millis + 1)
                + dice.pick("", "-0", "-0", "-1").toString();
    }

    private String bound(Dice dice, String unlimited) {
        return dice.oneIn(2) ? unlimited : dice.pick("", "", "(") + id(dice);
    }

    private List<String> trim(Dice dice) {
        String precision = dice.word("~ ~ = none");
        return dice.shuffled(
                words(
                        dice.oneIn(2)
                                ? words("MAXLEN", sign(precision), dice.between(0, 20))
                                : words("MINID", sign(precision), dice.oneIn(3) ? id(dice) : millis / 2)),
                precision.equals("~") || dice.oneIn(9) ? dice.maybe("LIMIT", dice.between(0, 6)) : null,
                policy(dice));
    }

    private static List<String> sign(String precision) {
        return precision.equals("none") ? List.of() : List.of(precision);
    }

    private static List<String> policy(Dice dice) {
        return dice.maybe(dice.word("KEEPREF DELREF ACKED ACKED"));
    }

    private List<String> selection(Dice dice) {
        List<String> ids = dice.some(() -> id(dice));
        return dice.shuffled(policy(dice), policy(dice), words("IDS", ids.size(), ids));
    }

    private List<String> release(Dice dice) {
        List<String> ids = dice.some(() -> id(dice));
        return dice.shuffled(
                words("IDS", ids.size(), ids),
                dice.oneIn(4) ? words("RETRYCOUNT", dice.between(-1, 9)) : null,
                dice.maybe("FORCE"));
    }

    private static List<String> readOptions(Dice dice) {
        return words(
                dice.oneIn(4) ? null : words("COUNT", dice.between(0, 4)), dice.oneIn(400) ? words("BLOCK", 1) : null);
    }

    private static List<String> streams(Dice dice, Supplier<Object> position) {
        // With a key named twice, Redis's RESP3 map has it twice.
        List<String> keys = Stream.of(key(dice), key(dice)).distinct().toList();
        return words("STREAMS", keys, dice.repeat(keys.size(), position));
    }

    /** Entries are fresh, or hours old, so no test of idleness is close. */
    private static Object minIdle(Dice dice) {
        return dice.pick(0, 0, HOUR);
    }

    private List<String> claimOptions(Dice dice) {
        return dice.shuffled(
                dice.maybe(dice.pick(words("IDLE", 2 * HOUR), words("TIME", 1_000_000_000_000L), words("TIME", -5))),
                dice.maybe("RETRYCOUNT", dice.between(-1, 9)),
                dice.maybe("FORCE"),
                dice.maybe("JUSTID"),
                dice.oneIn(8) ? words("LASTID", id(dice)) : null);
    }

    private List<String> groupCommand(Dice dice, String key) {
        Object position = dice.pick(0, "$", id(dice));
        List<String> read = dice.maybe("ENTRIESREAD", dice.between(-2, 20));
        return switch (dice.between(0, 8)) {
            case 0, 1, 2, 3 -> words("CREATE", key, group(dice), position, dice.shuffled(dice.maybe("MKSTREAM"), read));
            case 4, 5 -> words("SETID", key, group(dice), position, read);
            case 6 -> words("DESTROY", key, dice.word("g h h"));
            default -> words(dice.word("CREATECONSUMER DELCONSUMER"), key, group(dice), consumer(dice));
        };
    }

    @Override
    public List<List<String>> inspect(String key) {
        return List.of(words("XINFO", "STREAM", key, "FULL", "COUNT", 0));
    }

    @Override
    public boolean isPredictable(List<String> command) {
        boolean waitsLong = command.contains("BLOCK") && !follows(command, "BLOCK", "1");
        // A mistake may move any number to where an idle time is read.
        boolean closeIdleTime = switch (command.get(0)) {
            case "XCLAIM", "XAUTOCLAIM" -> command.size() > 4 && isShortTime(command.get(4));
            case "XPENDING" -> command.size() > 4 && command.get(3).equals("IDLE") && isShortTime(command.get(4));
            default -> false;
        };
        return !command.contains("*") && !waitsLong && !closeIdleTime;
    }

    private static boolean follows(List<String> command, String option, String value) {
        return command.indexOf(option) == command.lastIndexOf(option)
                && Collections.indexOfSubList(command, List.of(option, value)) >= 0;
    }

    private static boolean isShortTime(String word) {
        return word.matches("[1-9]\\d{0,5}");
    }

    @Override
    public boolean agree(List<String> command, Object redis, Object mortise) {
        boolean listsPending = command.get(0).equals("XPENDING");
        return (listsPending || command.get(0).equals("XINFO"))
                && alike(comparable(redis, Set.of()), comparable(mortise, Set.of()), listsPending);
    }

    /** A reply of {@code XINFO} as nested lists, without these fields and those that are never compared. A map keeps a mark. */
    static Object comparable(Object reply, Set<String> ignored) {
        if (reply instanceof Map<?, ?> map) {
            return List.of(
                    "map",
                    comparable(
                            map.entrySet().stream()
                                    .flatMap(field -> Stream.of(field.getKey(), field.getValue()))
                                    .toList(),
                            ignored));
        }
        if (!(reply instanceof List<?> list)) {
            return reply;
        }
        return IntStream.range(0, list.size())
                .filter(i -> !(list.get(i - i % 2) instanceof String name
                        && (NOT_COMPARED.contains(name) || ignored.contains(name))))
                .mapToObj(i -> comparable(list.get(i), ignored))
                .toList();
    }

    /** Equal but for the moments at which the two servers read their clocks. */
    private static boolean alike(Object redis, Object mortise, boolean isIdleTime) {
        if (redis instanceof Long first && mortise instanceof Long second && (isIdleTime || first > 1000 * HOUR)) {
            return first < 0 == second < 0 && Math.abs(first - second) < HOUR / 2;
        }
        if (redis instanceof List<?> firsts && mortise instanceof List<?> seconds) {
            return firsts.size() == seconds.size()
                    && IntStream.range(0, firsts.size())
                            .allMatch(i -> alike(firsts.get(i), seconds.get(i), isIdleTime(firsts, i, isIdleTime)));
        }
        return redis.equals(mortise);
    }

    private static boolean isIdleTime(List<?> parts, int index, boolean inPendingList) {
        return inPendingList
                ? parts.get(index) instanceof List || index == 2
                : index > 0 && List.of("idle", "inactive").contains(parts.get(index - 1));
    }
}
