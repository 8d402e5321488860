package dev.mortise.tests;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mortise.Mortise;
import dev.mortise.examples.NewTypeModule;
import dev.mortise.tests.support.ChildProcess;
import dev.mortise.tests.support.Peer;
import dev.mortise.tests.support.Resp;
import dev.mortise.tests.support.Sandbox;
import io.lettuce.core.RedisCommandExecutionException;
import io.lettuce.core.RedisURI;
import io.lettuce.core.api.sync.RedisCommands;
import io.lettuce.core.codec.StringCodec;
import io.lettuce.core.output.IntegerOutput;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.ProtocolKeyword;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.JedisPool;
import redis.clients.jedis.Pipeline;
import redis.clients.jedis.RedisClient;
import redis.clients.jedis.Response;
import redis.clients.jedis.commands.JedisCommands;
import redis.clients.jedis.commands.ProtocolCommand;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.params.SetParams;

/** Clients that are told nothing but the address. */
class ClientLibrariesTest {
    private static final ProtocolCommand NTINSERT = () -> "NTINSERT".getBytes(US_ASCII);

    @AutoClose
    final Sandbox sandbox = new Sandbox();

    private final Mortise mortise = sandbox.embedded(Mortise.builder().module(new NewTypeModule()));

    @Test
    void jedisRunsBuiltInAndModuleCommands() {
        Jedis jedis = sandbox.own(new Jedis(Sandbox.LOOPBACK, mortise.port()));

        assertEquals(2L, jedis.sendCommand(NTINSERT, "list", "1", "2"));
        assertServes(jedis);
    }

    @Test
    @SuppressWarnings("deprecation") // Programs still use the pool, and it opens a connection in its own way.
    void jedisPoolRunsBuiltInAndModuleCommands() {
        Jedis jedis = sandbox.own(
                sandbox.own(new JedisPool(Sandbox.LOOPBACK, mortise.port())).getResource());

        assertEquals(2L, jedis.sendCommand(NTINSERT, "list", "1", "2"));
        assertServes(jedis);
    }

    @Test
    void jedisRedisClientRunsBuiltInAndModuleCommands() {
        RedisClient client = sandbox.own(RedisClient.create(Sandbox.LOOPBACK, mortise.port()));

        assertEquals(
                2L,
                client.executeCommand(new CommandArguments(NTINSERT).key("list").addObjects(1, 2)));
        assertServes(client);
    }

    @Test
    void jedisPipelineGetsItsRepliesInOrder() {
        Pipeline pipeline = sandbox.own(RedisClient.create(Sandbox.LOOPBACK, mortise.port()))
                .pipelined();
        List<Response<Long>> replies =
                Stream.generate(() -> pipeline.incr("n")).limit(5000).toList();
        pipeline.close();

        assertEquals(
                LongStream.rangeClosed(1, 5000).boxed().toList(),
                replies.stream().map(Response::get).toList());
    }

    @Test
    void lettuceRunsBuiltInAndModuleCommands() {
        RedisURI address = RedisURI.create(Sandbox.LOOPBACK, mortise.port());
        RedisCommands<String, String> lettuce = sandbox.own(io.lettuce.core.RedisClient.create(address))
                .connect()
                .sync();
        ProtocolKeyword insert = NTINSERT::getRaw;
        CommandArgs<String, String> arguments =
                new CommandArgs<>(StringCodec.UTF8).addKey("list").add(1).add(2);

        assertEquals(2, lettuce.<Long>dispatch(insert, new IntegerOutput<>(StringCodec.UTF8), arguments));
        assertEquals("OK", lettuce.set("greeting", "grüß dich"));
        assertEquals("grüß dich", lettuce.get("greeting"));
        assertNull(lettuce.get("missing"));
        assertEquals(Set.of("list", "greeting"), Set.copyOf(lettuce.scan().getKeys()));
        assertEquals(Map.of("databases", "16"), lettuce.configGet("databases"));
        assertTrue(lettuce.info("server").contains("redis_version:"));
        assertWrongType(assertThrows(RedisCommandExecutionException.class, () -> lettuce.get("list")));
    }

    @ParameterizedTest
    @EnumSource
    void commandLineClientRunsTheCommandsOfItsInput(Peer peer) {
        String commands = "NTINSERT list 1 2 3\nNTRANGE list 0 1\nTYPE list\n";

        assertEquals("3\n3\n2\nnewtype-1\n", cli(peer, commands.getBytes(US_ASCII)));
    }

    @ParameterizedTest
    @EnumSource
    void commandLineClientPipesInBulk(Peer peer) {
        ByteArrayOutputStream commands = new ByteArrayOutputStream();
        IntStream.range(0, 20_000).forEach(i -> commands.writeBytes(Resp.command("SET", "key:" + i, i)));

        String output = cli(peer, commands.toByteArray(), "--pipe");

        assertTrue(output.contains("errors: 0, replies: 20000"), output);
        assertEquals(20_000L, mortise.call("DBSIZE"));
    }

    private String cli(Peer peer, byte[] input, String... options) {
        List<Object> command = new ArrayList<>(List.of(peer.program("cli"), "-p", mortise.port()));
        command.addAll(List.of(options));
        ChildProcess cli = sandbox.run(command.toArray()).input(input);
        assertEquals(0, cli.awaitExit(), cli::output);
        return cli.output();
    }

    private static void assertServes(JedisCommands jedis) {
        assertEquals(
                "OK", jedis.set("greeting", "grüß dich", SetParams.setParams().ex(1000)));
        assertEquals(Arrays.asList("grüß dich", null), jedis.mget("greeting", "missing"));
        assertTrue(jedis.ttl("greeting") > 0);
        assertEquals(Set.of("list", "greeting"), jedis.keys("*"));
        assertEquals("newtype-1", jedis.type("list"));
        assertWrongType(assertThrows(JedisDataException.class, () -> jedis.get("list")));
    }

    private static void assertWrongType(Exception error) {
        assertTrue(error.getMessage().startsWith("WRONGTYPE"), error::getMessage);
    }
}
