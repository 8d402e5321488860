package dev.mortise.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.mortise.Mortise;
import dev.mortise.tests.support.Peer;
import dev.mortise.tests.support.Resp;
import dev.mortise.tests.support.RespClient;
import dev.mortise.tests.support.Sandbox;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Statistics, aliases and {@code FUNCTION} answer as in Redis. */
class ServerCommandsTest {
    private static final String SCRIPT = """
            CONFIG RESETSTAT
            SET a b
            SET a c
            GET
            GET a
            INCR a
            ZADD a 1 m
            EXPIRE a x
            NOSUCH
            CONFIG
            CONFIG NOSUCH
            COMMAND GETKEYS ZUNIONSTORE d 1 a
            COMMAND GETKEYS ZUNIONSTORE d 0 a
            COMMAND GETKEYS ZUNION 0 a
            COMMAND GETKEYS EVAL script 0 a
            COMMAND GETKEYS EVAL script 2 a
            COMMAND GETKEYS FCALL f x a
            CONFIG GET
            MEMORY USAGE
            MEMORY USAGE missing SAMPLES 0 SAMPLES 3
            MEMORY USAGE missing SAMPLES x
            MEMORY USAGE a SAMPLES -1
            MEMORY USAGE a SAMPLES
            MEMORY USAGE a OTHER 1
            FUNCTION FLUSH
            FUNCTION FLUSH async
            FUNCTION FLUSH SYNC
            FUNCTION FLUSH x
            FUNCTION flush SYNC ASYNC
            FUNCTION LIST
            FUNCTION LIST LIBRARYNAME a WITHCODE
            FUNCTION LIST WITHCODE WITHCODE
            FUNCTION LIST LIBRARYNAME
            FUNCTION LIST LIBRARYNAME a LIBRARYNAME b
            CONFIG SET zset-max-ziplist-entries 1 zset-max-listpack-entries 2
            CONFIG GET ZSET-max-ziplist-entries
            CONFIG SET zset-max-ziplist-entries 1 ZSET-max-ziplist-entries 2
            CONFIG SET ZSET-max-ziplist-entries x
            CONFIG SET list-compress-depth -1
            CONFIG GET list-compress-depth
            CONFIG GET proto-max-bulk-len
            INFO errorstats
            INFO keyspace
            """;

    @AutoClose
    final Sandbox sandbox = new Sandbox();

    private final RespClient mortise =
            sandbox.connect(sandbox.embedded(Mortise.builder()).port());

    @Test
    void repliesAndCountsAreThoseOfRedis() {
        RespClient redis = sandbox.peer(Peer.REDIS, sandbox.directory()).client();
        // As one pipeline, where commands are timed in stretches.
        redis.sendRaw(SCRIPT);
        mortise.sendRaw(SCRIPT);
        SCRIPT.lines().forEach(line -> assertEquals(redis.read(), mortise.read(), line));

        assertEquals(commandCounts(redis), commandCounts(mortise));
        for (String field : List.of(
                "total_commands_processed", "total_error_replies", "total_connections_received", "blocked_clients")) {
            assertEquals(redis.info(field), mortise.info(field), field);
        }
    }

    @Test
    void aNewBulkLimitReachesAnOpenConnection() {
        String megabyte = "x".repeat(1 << 20);
        mortise.ok("CONFIG", "SET", "proto-max-bulk-len", "1mb");
        mortise.ok("SET", "k", megabyte);
        mortise.ok("CONFIG", "SET", "proto-max-bulk-len", "2mb");
        mortise.ok("SET", "k", megabyte + megabyte);

        mortise.sendRaw("*1\r\n$" + (2 * megabyte.length() + 1) + "\r\n");

        assertEquals(new Resp.Failure("ERR Protocol error: invalid bulk length"), mortise.read());
        mortise.assertClosedByServer();
    }

    private static List<String> commandCounts(RespClient client) {
        return client.text("INFO", "commandstats")
                .lines()
                .map(line -> line.replaceAll("usec=\\d+,usec_per_call=\\d+\\.\\d\\d,", ""))
                .sorted()
                .toList();
    }
}
