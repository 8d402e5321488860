package dev.mortise;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.mortise.api.Bytes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class EmbeddedMessagesTest extends WithServer {
    @Test
    void waitsForAMessage() throws InterruptedException {
        run(db, "PSUBSCRIBE news.*");
        assertNull(db.nextMessage(Duration.ZERO));
        CompletableFuture<Object> published =
                CompletableFuture.supplyAsync(() -> run(db.newClient(), "PUBLISH news.art hello"));
        assertEquals(
                new Message(Bytes.of("news.*"), Bytes.of("news.art"), Bytes.of("hello")),
                db.nextMessage(Duration.ofDays(1)));
        assertEquals(1L, published.join());
    }

    @Test
    void closedClientIsNoSubscriber() {
        Client listener = db.newClient();
        run(listener, "SUBSCRIBE a");
        listener.close();
        assertEquals(0L, run(db, "PUBLISH a b"));
    }

    @Test
    void clientThatTakesNoMessagesIsClosed() {
        Client listener = db.newClient();
        run(listener, "SUBSCRIBE a");
        IntStream.range(0, 70).forEach(i -> db.call("PUBLISH", "a", new byte[1 << 20]));
        assertThrows(IllegalStateException.class, () -> listener.nextMessage(Duration.ZERO));
    }

    @Test
    void usersTypeHasEventsWithoutAsking() throws InterruptedException {
        try (Mortise other = Mortise.builder()
                .module(new GateModule())
                .set("notify-keyspace-events", "Kgdn")
                .start()) {
            run(other, "SUBSCRIBE __keyspace@0__:k", "GATE.OPEN k", "GATE.PASS k 0");
            assertEquals(List.of("new", "gate.open", "gate.pass", "del"), payloads(other));
        }
    }

    @Test
    void keyThatNobodyLooksAtIsAnnouncedAsExpired() throws InterruptedException {
        run(db, "CONFIG SET notify-keyspace-events Ex", "SUBSCRIBE __keyevent@0__:expired", "SET k v PX 5");
        now.addAndGet(6);
        assertEquals(Bytes.of("k"), db.nextMessage(Duration.ofDays(1)).payload());
    }

    private static List<String> payloads(Client client) throws InterruptedException {
        List<String> payloads = new ArrayList<>();
        for (Message next = client.nextMessage(Duration.ZERO); next != null; next = client.nextMessage(Duration.ZERO)) {
            payloads.add(next.payload().toString());
        }
        return payloads;
    }

    @Test
    void stopReleasesAThreadThatWaitsForAMessage() throws InterruptedException {
        Client listener = db.newClient();
        FutureTask<Message> message = new FutureTask<>(() -> listener.nextMessage(Duration.ofDays(1)));
        Thread thread = new Thread(message);
        thread.start();
        while (thread.getState() != Thread.State.TIMED_WAITING) {
            Thread.sleep(1);
        }
        db.close();
        assertInstanceOf(
                IllegalStateException.class,
                assertThrows(ExecutionException.class, message::get).getCause());
    }

    @Test
    void subscribingToSeveralChannelsGivesOneReply() {
        assertEquals(List.of(List.of("subscribe", "b", 2L), "PONG"), run(db, "MULTI", "SUBSCRIBE a b", "PING", "EXEC"));
    }
}
