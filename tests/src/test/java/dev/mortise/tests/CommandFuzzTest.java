package dev.mortise.tests;

import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mortise.Mortise;
import dev.mortise.api.CommandException;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Whatever a command is given, it replies. If that is an error, it is a meant one, and no value has changed. */
class CommandFuzzTest {
    private static final int CALLS_PER_COMMAND = Integer.getInteger("fuzz.calls", 120);

    /** {@link ConnectionFuzzTest}, {@link RoleFuzzTest} and {@link SettingsFuzzTest} have these. */
    private static final Pattern LEFT_OUT = Pattern.compile(
            "shutdown|quit|reset|hello|multi|replicaof|slaveof|wait.*|[ps]?subscribe|client\\|pause|config\\|set|acl\\|(setuser|deluser)|module\\|.*load.*");

    private static final List<String> SET_UP = List.of(
            "FLUSHALL",
            "SET string 12",
            "RPUSH list a b 3",
            "HSET hash a 1 b x",
            "SADD set a 1 2",
            "ZADD zset 1 a 2 b",
            "GEOADD geo 13 52 a",
            "PFADD hll a",
            "XADD stream 1-1 a b",
            "XGROUP CREATE stream a 0",
            "XREADGROUP GROUP a b STREAMS stream >");

    @AutoClose
    final Mortise db = Mortise.builder().set("proto-max-bulk-len", "1mb").start();

    private final OddRequests requests = new OddRequests(db);

    @Test
    void everyCommandSurvivesItsOwnSyntaxWithOddValues() {
        List<String> names = requests.commandNames().stream()
                .filter(LEFT_OUT.asMatchPredicate().negate())
                .toList();
        assertTrue(names.size() > 300);
        assertAll(names.stream().map(name -> () -> fuzz(name)));
    }

    private void fuzz(String name) {
        List<Object> before = null;
        for (int call = 0; call < CALLS_PER_COMMAND; call++) {
            if (before == null) {
                db.call("SELECT", 0);
                SET_UP.forEach(command -> db.call((Object[]) command.split(" ")));
                before = values();
            }
            List<Object> words = requests.next(name);
            String error = run(words);
            assertFalse(
                    error != null && OddRequests.INTERNAL_ERROR.matcher(error).find(), () -> words + ": " + error);
            List<Object> after = values();
            assertTrue(
                    error == null || before.equals(after) || name.startsWith("eval"),
                    () -> words + " changed a value, and failed with " + error);
            before = before.equals(after) ? before : null;
        }
    }

    /** Returns the error, if any. In a transaction no command blocks. */
    private String run(List<Object> words) {
        db.call("MULTI");
        try {
            db.call(words.toArray());
        } catch (CommandException refusal) {
            db.call("DISCARD");
            return refusal.getMessage();
        }
        if (words.getFirst().equals("exec") || words.getFirst().equals("discard")) {
            return null;
        }
        return ((List<?>) db.call("EXEC"))
                .stream()
                        .filter(CommandException.class::isInstance)
                        .map(error -> ((CommandException) error).getMessage())
                        .findAny()
                        .orElse(null);
    }

    private List<Object> values() {
        return OddRequests.KEYS.stream()
                .<Object>map(key -> Arrays.asList(db.call("DUMP", key), db.call("PEXPIRETIME", key)))
                .toList();
    }
}
