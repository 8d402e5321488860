package dev.mortise.tests;

import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mortise.Mortise;
import dev.mortise.tests.support.Await;
import dev.mortise.tests.support.Resp;
import dev.mortise.tests.support.RespClient;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The commands that wait, or that change or end a connection, get odd arguments on a connection of their own. */
class ConnectionFuzzTest {
    private static final int CALLS_PER_COMMAND = Integer.getInteger("fuzz.calls", 25);
    private static final Pattern COMMANDS = Pattern.compile(
            "quit|reset|hello|multi|wait.*|[ps]?subscribe|acl\\|deluser|module\\|.*load.*|b[lrz].*|xread.*");

    @AutoClose
    final Mortise db = Mortise.builder().port(0).start();

    private final OddRequests requests = new OddRequests(db);

    @Test
    void eachIsAnsweredOrWaitsUntilItIsUnblocked() {
        db.call("SET", "string", "kept");
        db.call("XGROUP", "CREATE", "stream", "a", "0", "MKSTREAM");
        List<String> names = requests.commandNames().stream()
                .filter(COMMANDS.asMatchPredicate())
                .toList();
        assertTrue(names.size() > 20);
        assertAll(names.stream().map(name -> () -> {
            for (int call = 0; call < CALLS_PER_COMMAND; call++) {
                List<Object> words = requests.next(name);
                checkMeant(words, replyTo(words));
            }
        }));
        assertEquals("kept", db.callText("GET", "string"));
    }

    /** After either, no command could bring the server back, so each call has one of its own. */
    @ParameterizedTest
    @ValueSource(strings = {"shutdown", "client|pause"})
    void whatHaltsTheServerDoesSoOrIsRefused(String name) {
        for (int call = 0; call < CALLS_PER_COMMAND; call++) {
            List<Object> words = requests.next(name);
            try (Mortise server = Mortise.builder().port(0).start();
                    RespClient client = new RespClient("127.0.0.1", server.port())) {
                Object reply = client.call(words.toArray());
                checkMeant(words, reply);
                if (name.equals("shutdown") || reply instanceof Resp.Failure) {
                    assertEquals("PONG", server.callText("PING"));
                }
            } catch (UncheckedIOException stopped) {
                assertEquals("shutdown", name);
                assertTrue(words.stream().allMatch(word -> word.toString().matches("(?i)[a-z]{3,}")), words::toString);
            }
        }
    }

    private Object replyTo(List<Object> words) {
        try (RespClient client = new RespClient("127.0.0.1", db.port())) {
            long id = client.integer("CLIENT", "ID");
            CompletableFuture<Object> reply =
                    CompletableFuture.supplyAsync(() -> client.call(words.toArray()), Thread::startVirtualThread);
            Await.until(words + " is answered", () -> {
                db.call("CLIENT", "UNBLOCK", id);
                return reply.isDone();
            });
            return reply.join();
        }
    }

    private static void checkMeant(List<Object> words, Object reply) {
        assertFalse(
                reply instanceof Resp.Failure(String message)
                        && OddRequests.INTERNAL_ERROR.matcher(message).find(),
                () -> words + ": " + reply);
    }
}
