package dev.mortise.tests.replication;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.mortise.Mortise;
import dev.mortise.tests.support.Sandbox;
import java.time.Instant;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.random.RandomGenerator;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** What {@code XREADGROUP ... CLAIM} takes depends on the time, and a replica has another. */
class ClaimsTest {
    @AutoClose
    final Sandbox sandbox = new Sandbox();

    @Test
    void replicaWithALaterClockHasTheSameOwnersTimesAndCounts() {
        AtomicLong now = new AtomicLong(1_000_000_000_000L);
        Node primary = Node.of(sandbox, Mortise.builder().clock(() -> Instant.ofEpochMilli(now.get())));
        Node replica = Node.of(sandbox).follow(primary.port()).awaitLink();
        // The first CLAIM builds an index and finds nothing due.
        primary.run(
                "XGROUP CREATE s g 0 MKSTREAM",
                "XADD s 1 f v",
                "XREADGROUP GROUP g c0 STREAMS s >",
                "XREADGROUP GROUP g c0 CLAIM 50 STREAMS s >");
        RandomGenerator random = new SplittableRandom(1);
        for (int step = 1, lastId = 1; step <= 200; step++) {
            now.addAndGet(random.nextInt(3) * 10L);
            int id = Math.max(1, lastId - random.nextInt(15));
            String read = "XREADGROUP GROUP g c%d COUNT %d CLAIM %d"
                    .formatted(random.nextInt(3), random.nextInt(5), random.nextInt(4) * 40);
            primary.run(
                    switch (random.nextInt(12)) {
                        case 0, 1, 2 -> "XADD s " + ++lastId + " f v";
                        case 3 -> "XACK s g " + id;
                        case 4 -> "XDEL s " + id;
                        case 5 -> "XNACK s g FAIL IDS 1 " + id;
                        case 6 -> read + " NOACK STREAMS s >";
                        case 7 -> read + " STREAMS s s > >";
                        default -> read + " STREAMS s >";
                    });
            if (step % 100 == 0) {
                // An idle poll moves its consumer's seen time without being logged.
                assertEquals(withoutSeenTimes(primary), withoutSeenTimes(replica.catchUpWith(primary)));
            }
        }
    }

    private static String withoutSeenTimes(Node node) {
        return node.run("XINFO STREAM s FULL COUNT 0").toString().replaceAll("seen-time, [0-9]+", "");
    }
}
