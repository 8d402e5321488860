package dev.mortise.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.mortise.Mortise;
import dev.mortise.tests.support.RespClient;
import dev.mortise.tests.support.Sandbox;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The connections of an event loop read into one buffer, and none may see another's bytes. */
class SharedInputTest {
    @AutoClose
    final Sandbox sandbox = new Sandbox();

    private final RandomGenerator random = new SplittableRandom(1);
    private final int port =
            sandbox.embedded(Mortise.builder().set("io-threads", "1")).port();

    private final class Sender {
        final RespClient client = sandbox.connect(port);
        final String key = "list" + random.nextLong(10_000_000, 100_000_000);
        final List<String> values = Stream.of(1, 40, 9000, 3, 300_000, 70, 40_000, 5)
                .map(length ->
                        Long.toString(random.nextLong(), 36).repeat(length).substring(0, length))
                .toList();
        String unsent = values.stream()
                .map(value -> "*3\r\n$5\r\nRPUSH\r\n$12\r\n" + key + "\r\n$" + value.length() + "\r\n" + value + "\r\n")
                .collect(Collectors.joining());

        /** Pieces are small near a line's end, so that cuts fall inside headers too. */
        void sendPiece() {
            int length = Math.min(unsent.length(), 1 + random.nextInt(2 * unsent.indexOf('\n') + 4));
            client.sendRaw(unsent.substring(0, length));
            unsent = unsent.substring(length);
        }
    }

    @Test
    void requestsThatArriveInPiecesAmongOthersStayWhole() {
        RespClient bystander = sandbox.connect(port);
        List<Sender> senders = Stream.generate(Sender::new).limit(5).toList();
        List<Sender> busy = new ArrayList<>(senders);
        while (!busy.isEmpty()) {
            busy.get(random.nextInt(busy.size())).sendPiece();
            busy.removeIf(sender -> sender.unsent.isEmpty());
            if (random.nextBoolean()) {
                String noise = "#".repeat(random.nextInt(1, 200));
                assertEquals(noise, bystander.text("ECHO", noise)); // The round trip also keeps the pieces apart.
            }
        }
        for (Sender sender : senders) {
            for (long length = 1; length <= sender.values.size(); length++) {
                assertEquals(length, sender.client.read());
            }
            assertEquals(sender.values, bystander.list("LRANGE", sender.key, 0, -1));
        }
    }
}
