package dev.mortise.tests.operations;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.mortise.tests.support.Await;
import dev.mortise.tests.support.Peer;
import dev.mortise.tests.support.RespClient;
import java.lang.ref.WeakReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The commands that answer in words, and {@code MEMORY PURGE}. */
class ReportsTest extends Served {
    @Test
    void refusalsAreThoseOfRedis() {
        start();
        RespClient redis = sandbox.peer(Peer.REDIS, sandbox.directory()).client();
        Stream.of("READONLY", "READWRITE", "READONLY x", "LATENCY GRAPH x", "LOLWUT VERSION x", "MEMORY PURGE x")
                .forEach(command -> assertEquals(run(redis, command), run(admin, command), command));
    }

    @Test
    void lolwutGivesTheVersion() {
        start();
        String version = "Mortise ver. " + admin.info("mortise_version") + "\n";
        assertHas(run(admin, "LOLWUT"), "+--", version);
        assertEquals(version, run(admin, "LOLWUT VERSION 5 10 20"));
    }

    @Test
    void doctorNoticesALimitThatIsNearAndAPeakThatHasPassed() {
        start();
        assertHas(run(admin, "MEMORY DOCTOR"), "Nothing stands out");
        run(admin, "SETRANGE big 40000000 x");
        run(admin, "CONFIG SET maxmemory " + admin.info("used_memory"));
        assertHas(run(admin, "MEMORY DOCTOR"), "90% of maxmemory");
        run(admin, "DEL big");
        Await.until("the peak stands out", () -> admin.text("MEMORY", "DOCTOR").contains("below its peak"));
    }

    @Test
    void graphHasABarForEachSample() {
        start();
        run(admin, "CONFIG SET latency-monitor-threshold 1");
        admin.call("EVAL", "for i = 1, 5000000 do end", 0);
        run(admin, "CONFIG SET latency-monitor-threshold 0");
        now.addAndGet(7000);
        assertHas(run(admin, "LATENCY GRAPH command"), "command: from ", " 7 s ago ", " ms " + "#".repeat(50) + "\n");
    }

    @Test
    void purgeCollectsInAHost() {
        start();
        WeakReference<Object> garbage = new WeakReference<>(new Object());
        admin.ok("MEMORY", "PURGE");
        Await.until("the garbage is gone", () -> garbage.refersTo(null));
        assertHas(run(admin, "MEMORY MALLOC-STATS"), "Pool ", " committed\n", "Collector ");
    }

    @Test
    void purgeShrinksTheProcess() {
        RespClient client =
                sandbox.mortise(sandbox.directory(), "--appendonly", "no").client();
        // Too little for the server to trim its heap unasked.
        run(client, "SETRANGE big 31000000 x");
        run(client, "DEL big");
        long before = Long.parseLong(client.info("used_memory_rss"));
        client.ok("MEMORY", "PURGE");
        Await.until("the process shrinks", () -> Long.parseLong(client.info("used_memory_rss")) < before - 5_000_000);
    }
}
