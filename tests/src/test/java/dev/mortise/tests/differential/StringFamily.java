package dev.mortise.tests.differential;

import static dev.mortise.tests.differential.Dice.words;

import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** Strings, and the commands on keys of any type. */
final class StringFamily implements Family {
    /** Kept apart from the large integers, to which Redis cannot add exactly. */
    private static final String DECIMAL_KEY = "f";

    private static final Pattern SETS_DEADLINE = Pattern.compile("P?EXPIRE|P?SETEX|EX|PX");

    private static final Pattern PAST_TIME = Pattern.compile("(PXAT 1?\\d{1,12}|EXAT 1?\\d{1,9})\\b");

    private static final Pattern BAD_DIGEST = Pattern.compile("IFD(EQ|NE) (?!\\S{16} )");

    @Override
    public List<String> draw(Dice dice) {
        String key = dice.key();
        return switch (dice.between(0, 28)) {
            case 25 ->
                words(
                        "SET",
                        key,
                        value(dice),
                        dice.shuffled(comparison(dice), dice.maybe("GET"), dice.maybe(expiry(dice, "KEEPTTL"))));
            case 26 -> dice.oneIn(3) ? words("DIGEST", key) : words("DELEX", key, dice.maybe(comparison(dice)));
            case 27 ->
                words(
                        "MSETEX",
                        2,
                        key,
                        value(dice),
                        dice.key(),
                        value(dice),
                        dice.shuffled(dice.maybe(dice.word("NX XX")), dice.maybe(expiry(dice, "KEEPTTL"))));
            case 28 -> boundedIncrement(dice, key);
            case 0, 1 -> words("SET", key, value(dice));
            case 2, 3 ->
                words(
                        "SET",
                        key,
                        "v",
                        dice.shuffled(
                                dice.maybe(dice.word("NX XX nx")),
                                dice.maybe("GET"),
                                dice.maybe(expiry(dice, "KEEPTTL"))));
            case 4 -> words(dice.word("SETNX GETSET APPEND"), key, value(dice));
            case 5 -> words(dice.word("SETEX PSETEX"), key, amount(dice), "v");
            case 6 -> words(dice.word("MSET MSETNX"), dice.some(() -> words(dice.key(), value(dice))));
            case 7, 8 ->
                words(dice.word("GET GETDEL STRLEN INCR DECR TYPE PERSIST TTL PTTL EXPIRETIME PEXPIRETIME"), key);
            case 9 -> words("GETEX", key, expiry(dice, "PERSIST"));
            case 10 -> words(dice.word("MGET DEL UNLINK EXISTS TOUCH"), dice.some(dice::key));
            case 11 ->
                words(dice.word("INCRBY DECRBY"), key, dice.pick(dice.between(-9, 9), Long.MAX_VALUE, Long.MIN_VALUE));
            case 12 ->
                dice.oneIn(4)
                        ? words("SET", DECIMAL_KEY, dice.word("1e3 x 7 -0.5 inf"))
                        : words("INCRBYFLOAT", DECIMAL_KEY, dice.word("0.5 -0.25 1e2 3 -0 +.125 0x10"));
            case 13 -> words("SETRANGE", key, dice.pick(dice.between(0, 9), 300, 9000), value(dice));
            case 14 -> words(dice.word("GETRANGE SUBSTR"), key, dice.between(-9, 9), dice.between(-9, 9));
            case 15 ->
                words(
                        "LCS",
                        key,
                        dice.key(),
                        dice.shuffled(
                                dice.maybe("LEN"),
                                dice.maybe("IDX"),
                                dice.maybe("MINMATCHLEN", dice.between(-1, 3)),
                                dice.maybe("WITHMATCHLEN")));
            case 16, 17 ->
                words(
                        dice.word("EXPIRE PEXPIRE EXPIREAT PEXPIREAT"),
                        key,
                        amount(dice),
                        dice.maybe(dice.word("NX XX GT LT")),
                        dice.oneIn(5) ? dice.word("NX XX GT LT") : null);
            case 18 -> words(dice.word("RENAME RENAMENX"), key, dice.key());
            case 19 ->
                words(
                        "COPY",
                        key,
                        dice.key(),
                        dice.shuffled(dice.maybe("DB", dice.between(0, 1)), dice.maybe("REPLACE")));
            case 20 -> words("MOVE", key, dice.between(0, 1));
            case 21 ->
                dice.oneIn(2)
                        ? words("SELECT", dice.between(0, 1))
                        : words("SWAPDB", dice.between(0, 1), dice.between(0, 1));
            case 22 -> words("KEYS", dice.word("* ? [a-b] [^a] \\a"));
            case 23 ->
                words(
                        "SCAN",
                        0,
                        dice.maybe("MATCH", "[bc]"),
                        "COUNT",
                        1000,
                        dice.maybe("TYPE", dice.word("string STRING zset")));
            default ->
                dice.oneIn(9)
                        ? words("FLUSHDB", dice.maybe(dice.word("SYNC ASYNC")))
                        : words(dice.pick("DBSIZE", "RANDOMKEY", words("PING", dice.maybe("hi"))));
        };
    }

    /** The second digest is that of the string {@code 1}. */
    private static List<String> comparison(Dice dice) {
        return dice.oneIn(2)
                ? words(dice.word("IFEQ IFNE"), dice.pick("v", value(dice)))
                : words(dice.word("IFDEQ IFDNE"), dice.word("0000000000000000 65CD25028f98f158"));
    }

    private static List<String> boundedIncrement(Dice dice, String key) {
        boolean decimal = dice.oneIn(3);
        Supplier<Object> number = () -> decimal
                ? dice.word("0.5 -2.25 40 1e10 inf -inf")
                : dice.pick(dice.between(-30, 30), dice.between(-30, 30), Long.MAX_VALUE, Long.MIN_VALUE);
        return words(
                "INCREX",
                decimal ? DECIMAL_KEY : key,
                dice.shuffled(
                        decimal ? words("BYFLOAT", number.get()) : dice.maybe("BYINT", number.get()),
                        dice.maybe("LBOUND", number.get()),
                        dice.maybe("UBOUND", number.get()),
                        dice.maybe("SATURATE"),
                        dice.maybe(expiry(dice, "PERSIST")),
                        dice.oneIn(4) ? "ENX" : null));
    }

    private static Object value(Dice dice) {
        return dice.pick(
                dice.between(-20, 20),
                dice.repeat(1, () -> String.join("", dice.repeat(dice.between(0, 12), () -> dice.word("a b \u00ff")))),
                "2.5",
                "z".repeat(60));
    }

    /** Far from now and from each other, so that the servers' clocks make no difference. */
    private static Object amount(Dice dice) {
        return dice.oneIn(8)
                ? dice.between(-1, 0)
                : 10_000L * dice.between(200_000, Integer.MAX_VALUE - 1) * dice.between(1, 3);
    }

    private static List<String> expiry(Dice dice, String alternative) {
        return dice.oneIn(4) ? words(alternative) : words(dice.word("EX PX EXAT PXAT"), amount(dice));
    }

    @Override
    public List<List<String>> inspect(String key) {
        return List.of(words("GET", key), words("PEXPIRETIME", key));
    }

    /** A deadline of a moment from now is a race. Past 64 bits, the sum of a C {@code long double} is not exact. */
    @Override
    public boolean isPredictable(List<String> command) {
        boolean soon = command.stream().anyMatch(SETS_DEADLINE.asMatchPredicate())
                && command.stream().anyMatch(word -> word.matches("[1-9]\\d{0,4}"));
        boolean decimal =
                command.get(0).equals("INCRBYFLOAT") || command.contains("BYFLOAT") || command.contains(DECIMAL_KEY);
        boolean inexact =
                command.indexOf(DECIMAL_KEY) != 1 || command.stream().anyMatch(word -> word.matches("1e400|-?\\d{19}"));
        return !soon && !(decimal && inexact) && !isOddMsetex(command) && !getsTwoReplies(command);
    }

    /** Redis sends the old value and then the error. */
    private static boolean getsTwoReplies(List<String> command) {
        return command.contains("GET")
                && BAD_DIGEST.matcher(String.join(" ", command) + " ").find();
    }

    /** Redis announces the same deadline twice for a key that comes twice, and counts keys that it has set as expired. */
    private static boolean isOddMsetex(List<String> command) {
        return command.get(0).equals("MSETEX")
                && command.size() > 4
                && (command.get(2).equals(command.get(4))
                        || PAST_TIME.matcher(String.join(" ", command)).find());
    }

    @Override
    public boolean agree(List<String> command, Object redis, Object mortise) {
        return switch (command.get(0)) {
            case "TTL", "EXPIRETIME" -> (Long) redis > 0 && Replies.close(redis, mortise, 0, 5);
            case "PTTL", "PEXPIRETIME" -> (Long) redis > 0 && Replies.close(redis, mortise, 0, 5000);
            case "KEYS" -> Replies.sameInAnyOrder(redis, mortise);
            case "SCAN" -> Replies.sameScan(command, redis, mortise, 1);
            case "RANDOMKEY" -> Replies.sameShape(redis, mortise);
            default -> false;
        };
    }
}
