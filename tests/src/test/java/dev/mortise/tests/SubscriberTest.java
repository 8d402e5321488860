package dev.mortise.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mortise.Mortise;
import dev.mortise.tests.support.Await;
import dev.mortise.tests.support.Resp;
import dev.mortise.tests.support.RespClient;
import dev.mortise.tests.support.Sandbox;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class SubscriberTest {
    @AutoClose
    final Sandbox sandbox = new Sandbox();

    private final Mortise server = sandbox.embedded(Mortise.builder());
    private final RespClient listener = sandbox.connect(server.port());

    @Test
    void getsMessagesOfOtherThreadsInOrder() {
        listener.call("SUBSCRIBE", "c");
        IntStream.range(0, 5000).forEach(i -> server.call("PUBLISH", "c", i));
        IntStream.range(0, 5000).forEach(i -> assertEquals(List.of("message", "c", "" + i), listener.read()));
    }

    @Test
    void leavesAllChannelsAtOnce() {
        listener.send("SUBSCRIBE", "a", "b");
        listener.send("UNSUBSCRIBE");
        listener.send("UNSUBSCRIBE");
        assertEquals(
                List.of(
                        List.of("unsubscribe", "a", 1L),
                        List.of("unsubscribe", "b", 0L),
                        List.of("unsubscribe", Resp.Nil.BULK, 0L)),
                Stream.generate(listener::read).limit(5).skip(2).toList());
    }

    @Test
    void isForgottenWhenItLeaves() {
        listener.call("PSUBSCRIBE", "*");
        listener.close();
        Await.until("the pattern is gone", () -> server.call("PUBSUB", "NUMPAT").equals(0L));
    }

    @Test
    void isDroppedIfItDoesNotRead() {
        listener.call("SUBSCRIBE", "c");
        RespClient publisher = sandbox.connect(server.port());
        byte[] payload = new byte[1 << 20];
        long delivered = Stream.generate(() -> publisher.integer("PUBLISH", "c", payload))
                .limit(200)
                .takeWhile(count -> count == 1)
                .count();
        assertTrue(delivered >= 32 && delivered < 200, "delivered " + delivered);
    }
}
