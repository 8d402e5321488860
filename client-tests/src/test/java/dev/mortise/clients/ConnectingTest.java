package dev.mortise.clients;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.lettuce.core.RedisURI;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.Map;
import java.util.Scanner;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.JedisPool;
import redis.clients.jedis.RedisClient;

/** Each client opens a connection in its own way, and most hide a refusal, so these tests ask what was agreed. */
class ConnectingTest extends ClientTest {
    @Test
    void plainJedisSpeaksResp2() {
        try (Jedis jedis = new Jedis(Server.HOST, server.port())) {
            assertHas(jedis.clientInfo(), "resp=2");
        }
    }

    @Test
    @SuppressWarnings("deprecation") // Applications still use the pool.
    void jedisPoolNamesItsLibrary() {
        try (JedisPool pool = new JedisPool(Server.HOST, server.port());
                Jedis jedis = pool.getResource()) {
            assertHas(jedis.clientInfo(), "lib-name=jedis");
        }
    }

    @Test
    void jedisRedisClientAgreesOnResp3() {
        try (RedisClient client = RedisClient.create(Server.HOST, server.port());
                Jedis observer = new Jedis(Server.HOST, server.port())) {
            client.hset("hash", "field", "value");
            assertEquals(Map.of("field", "value"), client.hgetAll("hash"));
            String connection = observer.clientList()
                    .lines()
                    .filter(line -> line.contains("cmd=hgetall"))
                    .findAny()
                    .orElseThrow();
            assertHas(connection, "resp=3");
            assertHas(connection, "lib-name=jedis");
        }
    }

    @Test
    void lettuceAgreesOnResp3() {
        try (var client = io.lettuce.core.RedisClient.create(RedisURI.create(Server.HOST, server.port()))) {
            String connection = client.connect().sync().clientInfo();
            assertHas(connection, "resp=3");
            assertHas(connection, "lib-name=Lettuce");
        }
    }

    // The next tests send what Redis's own tools send, so that the tools need not be installed.

    @Test
    void redisCliGetsItsHelp() {
        try (Jedis jedis = new Jedis(Server.HOST, server.port())) {
            assertEquals("string", jedis.commandDocs().get("get").getGroup());
        }
    }

    @Test
    void redisCliPipeGetsItsClosingMarkerBack() throws IOException {
        String marker = "\0\u00ff\u0080";
        assertReplyBegins("\r\n*2\r\n$4\r\nECHO\r\n$3\r\n" + marker + "\r\n", "\\$3\r\n" + marker + "\r\n");
    }

    @Test
    void redisCliRdbGetsASnapshot() throws IOException {
        assertReplyBegins("SYNC\r\n", "\n*\\$\\d+\r\nREDIS"); // Newlines keep the connection alive meanwhile.
    }

    @Test
    void redisBenchmarkReadsTheSettingsAndPingsInline() throws IOException {
        try (Jedis jedis = new Jedis(Server.HOST, server.port())) {
            assertTrue(jedis.configGet("save").containsKey("save"));
            assertEquals(Map.of("appendonly", "yes"), jedis.configGet("appendonly"));
        }
        assertReplyBegins("PING\r\n", "\\+PONG\r\n");
    }

    private void assertReplyBegins(String request, String pattern) throws IOException {
        try (Socket socket = new Socket(InetAddress.ofLiteral(Server.HOST), server.port())) {
            socket.setSoTimeout((int) PATIENCE.toMillis());
            socket.getOutputStream().write(request.getBytes(ISO_8859_1));
            Scanner reply = new Scanner(socket.getInputStream(), ISO_8859_1);
            assertNotNull(reply.findWithinHorizon("\\A" + pattern, 64), pattern);
        }
    }

    private static void assertHas(String connection, String field) {
        assertTrue(connection.contains(" " + field), connection);
    }
}
