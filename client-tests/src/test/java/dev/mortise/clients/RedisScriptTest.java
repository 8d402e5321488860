package dev.mortise.clients;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.core.RedisCallback;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.data.redis.core.script.RedisScript;

/** Spring's {@code RedisScript}. It has a server of its own, as a restart undoes the application's {@code CONFIG SET}. */
class RedisScriptTest extends ClientTest {
    /** Reads and then writes, so it counts right only if nothing runs in between. */
    private static final RedisScript<Long> COUNT = RedisScript.of("""
            local count = (redis.call('GET', KEYS[1]) or 0) + 1
            redis.call('SET', KEYS[1], count)
            return count
            """, Long.class);

    private LettuceConnectionFactory connections;
    private StringRedisTemplate redis;

    @BeforeParameterizedClassInvocation(injectArguments = false)
    void connect() {
        connections = new LettuceConnectionFactory(Server.HOST, server.port());
        connections.start();
        redis = new StringRedisTemplate(connections);
    }

    @AfterParameterizedClassInvocation(injectArguments = false)
    void disconnect() {
        connections.destroy();
    }

    @Test
    void resultsHaveTheirDeclaredTypes() {
        RedisScript<Boolean> equal = RedisScript.of("return ARGV[1] == ARGV[2]", Boolean.class);
        assertTrue(redis.execute(equal, List.of(), "a", "a"));
        assertFalse(redis.execute(equal, List.of(), "a", "b"));
        assertEquals(
                List.of("key", "thé", 3L),
                redis.execute(RedisScript.of("return {KEYS[1], ARGV[1], 3}", List.class), List.of("key"), "thé"));
        assertNull(redis.execute(RedisScript.of("return redis.call('GET', KEYS[1])", String.class), List.of("none")));
    }

    @Test
    void contendedScriptLosesNoUpdate() throws Exception {
        List<Long> counts = contend(() -> redis.execute(COUNT, List.of("contended")));
        assertEquals(LongStream.rangeClosed(1, THREADS * ROUNDS).boxed().toList(), sorted(counts));
    }

    @Test
    void restartKeepsTheWritesAndTheScriptIsSentAgain() throws IOException {
        assertEquals(1, redis.execute(COUNT, List.of("kept")));
        assertTrue(serverKnows(COUNT));
        server.restart();
        assertFalse(serverKnows(COUNT));
        assertEquals(2, redis.execute(COUNT, List.of("kept")));
    }

    private boolean serverKnows(RedisScript<?> script) {
        RedisCallback<List<Boolean>> exists =
                connection -> connection.scriptingCommands().scriptExists(script.getSha1());
        return redis.execute(exists).getFirst();
    }
}
