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

    @Test
    void shutdownStopsTheServerOrIsRefused() {
        for (int call = 0; call < CALLS_PER_COMMAND; call++) {
            List<Object> words = requests.next("shutdown");
            try (Mortise server = Mortise.builder().port(0).start();
                    RespClient client = new RespClient("127.0.0.1", server.port())) {
                checkMeant(words, client.call(words.toArray()));
                assertEquals("PONG", server.callText("PING"));
            } catch (UncheckedIOException stopped) {
                assertTrue(words.stream().allMatch(word -> word.toString().matches("(?i)[a-z]{3,}")), words::toString);
            }
        }
    }

    /** A pause holds even the command that would end it, so each has a server of its own. */
    @Test
    void pauseIsAnswered() {
        for (int call = 0; call < CALLS_PER_COMMAND; call++) {
            List<Object> words = requests.next("client|pause");
            try (Mortise server = Mortise.builder().port(0).start();
                    RespClient client = new RespClient("127.0.0.1", server.port())) {
                checkMeant(words, client.call(words.toArray()));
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
