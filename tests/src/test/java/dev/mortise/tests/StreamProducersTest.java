package dev.mortise.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mortise.Mortise;
import dev.mortise.tests.support.Directories;
import dev.mortise.tests.support.Peer;
import dev.mortise.tests.support.RespClient;
import dev.mortise.tests.support.Sandbox;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Idempotent producers: a repeated request adds nothing, on every route between Mortise and Redis. */
class StreamProducersTest {
    private static final List<String> REQUESTS = List.of(
            "XADD s IDMP p first * f 1",
            "XADD s IDMP q first MAXLEN 100 * f 2",
            "XADD s IDMPAUTO p * f 3 g 4",
            "XADD s IDMPAUTO p * long " + "v".repeat(5000) + " f 1 f 1");

    @AutoClose
    final Sandbox sandbox = new Sandbox();

    private static List<Object> run(RespClient client, List<String> commands) {
        return commands.stream()
                .map(command -> client.call((Object[]) command.split(" ")))
                .toList();
    }

    private RespClient start(boolean redis, Path directory, String preamble) {
        return redis
                ? sandbox.peer(
                                Peer.REDIS,
                                directory,
                                "--appendonly",
                                "yes",
                                "--appendfsync",
                                "always",
                                "--aof-use-rdb-preamble",
                                preamble)
                        .client()
                : sandbox.connect(
                        sandbox.embedded(Mortise.builder().directory(directory).set("aof-use-rdb-preamble", preamble))
                                .port());
    }

    @ParameterizedTest
    @CsvSource({
        "true, yes, false",
        "true, yes, true",
        "true, no, true",
        "false, yes, false",
        "false, yes, true",
        "false, no, true"
    })
    void recordsTravelInTheLogAndItsRewrites(boolean fromRedis, String preamble, boolean rewritten) throws IOException {
        Path directory = sandbox.directory();
        RespClient source = start(fromRedis, directory, preamble);
        source.text("XADD", "s", "1-1", "f", 0);
        source.ok("XCFGSET", "s", "IDMP-DURATION", 9000, "IDMP-MAXSIZE", 7);
        List<Object> ids = run(source, REQUESTS);
        assertEquals(ids, run(source, REQUESTS));
        if (rewritten) {
            source.rewriteLog();
        }
        for (boolean toRedis : new boolean[] {false, true}) {
            Path copy = sandbox.directory();
            Directories.copy(directory, copy);
            RespClient target = start(toRedis, copy, preamble);
            assertEquals(ids, run(target, REQUESTS));
            assertEquals(1 + REQUESTS.size(), target.integer("XLEN", "s"));
            assertTrue(target.list("XINFO", "STREAM", "s").toString().contains("idmp-duration, 9000, idmp-maxsize, 7"));
        }
    }

    @Test
    void repliesEqualThoseOfRedis() {
        List<String> script = """
                XADD s 99999999999999-1 f v
                XADD s IDMP p a 5-* f v
                XADD s IDMP p a IDMPAUTO p * f v
                XADD s MAXLEN 5 IDMP p
                XADD absent NOMKSTREAM IDMP p a * f v
                XCFGSET s IDMP-MAXSIZE 2
                XADD s IDMP p a * f v
                XADD s IDMP p b * f v
                XADD s IDMP p a MAXLEN 0 * f v
                XADD s IDMP p c * f v
                XADD s IDMP p a * f v
                XADD s IDMPAUTO q * f v g w
                XADD s IDMPAUTO q * g w f v
                XIDMPRECORD s r a 99999999999999-1
                XIDMPRECORD s r a 99999999999999-1
                XIDMPRECORD s r a 99999999999999-2
                XIDMPRECORD s r b 1-1
                XIDMPRECORD absent r b 1-1
                XINFO STREAM s
                XCFGSET s IDMP-MAXSIZE 3
                XINFO STREAM s
                CONFIG SET stream-idmp-duration 5
                XADD t IDMP p a 1 f v
                XGROUP CREATE t g 0 MKSTREAM
                XINFO STREAM t""".lines().toList();
        List<String> replies = Stream.of(true, false)
                .map(redis -> run(start(redis, sandbox.directory(), "yes"), script)
                        .toString()
                        .replaceAll("radix-tree-nodes, \\d+", ""))
                .toList();
        assertEquals(replies.getFirst(), replies.getLast());
    }

    @Test
    void expiredRecordsLeaveAStreamThatValkeyReads() {
        AtomicLong now = new AtomicLong(1_800_000_000_000L);
        RespClient ours =
                sandbox.connect(sandbox.embedded(Mortise.builder().clock(() -> Instant.ofEpochMilli(now.get())))
                        .port());
        RespClient valkey = sandbox.peer(Peer.VALKEY, sandbox.directory()).client();
        ours.ok("CONFIG", "SET", "rdb-dialect", "valkey");
        List<Object> ids = run(ours, REQUESTS);
        now.addAndGet(100_000);
        assertEquals(ids, run(ours, REQUESTS));
        ours.ok("RESTORE", "copy", 0, ours.text("DUMP", "s"));
        assertEquals(ours.list("XINFO", "STREAM", "s"), ours.list("XINFO", "STREAM", "copy"));

        now.addAndGet(2_000);
        valkey.ok("RESTORE", "s", 0, ours.text("DUMP", "s"));
        assertTrue(Collections.disjoint(ids, run(ours, REQUESTS)));
    }
}
