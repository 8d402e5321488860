package dev.mortise.tests.manual;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mortise.Mortise;
import dev.mortise.tests.support.Await;
import dev.mortise.tests.support.ChildProcess;
import dev.mortise.tests.support.FromManual;
import dev.mortise.tests.support.Manual.Block;
import dev.mortise.tests.support.Peer;
import dev.mortise.tests.support.RespClient;
import dev.mortise.tests.support.Sandbox;
import dev.mortise.tests.support.Terminal;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.RedisSentinelClient;

/** The examples of replication, with every machine on loopback. */
class ReplicationPageTest {
    private static final String PRIMARY = "10.0.0.1 6379";

    @AutoClose
    final Sandbox sandbox = new Sandbox();

    @Test
    void aReplicaFollows(@FromManual("replication.md: mkdir") Block start) {
        Mortise primary = sandbox.embedded(Mortise.builder());
        primary.call("SET", "k", "v");
        Terminal terminal = new Terminal(sandbox);
        List<Terminal.Command> commands =
                Terminal.commands(start.with("6379", primary.port()).with("6380", terminal.port()));
        assertEquals(2, commands.size());
        terminal.follow(commands.getFirst());
        terminal.serve(commands.getLast().line());

        RespClient replica = sandbox.connect(terminal.port());
        Await.until("the data arrives", () -> "v".equals(replica.call("GET", "k")));
    }

    @Test
    void aWriteThroughSentinelReachesTheReplica(
            @FromManual("replication.md: # mortise.conf") Block serverConfig,
            @FromManual("replication.md: # sentinel.conf") Block sentinelConfig,
            @FromManual("replication.md: RedisSentinelClient") Block code)
            throws ReflectiveOperationException {
        Path sentinelProgram = Peer.REDIS.program("server");
        Block local = serverConfig.with("0.0.0.0", Sandbox.LOOPBACK);
        int primaryPort = serve(local.with("replicaof " + PRIMARY, ""));
        RespClient primary = logIn(primaryPort);
        assertTrue(primary.error("SET", "k", "v").startsWith("NOREPLICAS"));

        String address = Sandbox.LOOPBACK + " " + primaryPort;
        RespClient replica = logIn(serve(local.with(PRIMARY, address)));
        Await.until(
                "the replica counts",
                () -> primary.info("min_slaves_good_slaves").equals("1"));

        int port = Sandbox.freePort();
        Path file = sandbox.file(
                "sentinel.conf", sentinelConfig.with(PRIMARY, address).text());
        ChildProcess sentinel =
                sandbox.run(sentinelProgram, file, "--sentinel", "--bind", Sandbox.LOOPBACK, "--port", port);
        Await.until(sentinel::output, () -> sentinel.output().contains("+slave"));

        RedisSentinelClient berlin = sandbox.own(RedisSentinelClient.builder()
                .masterName("shop")
                .sentinels(Set.of(new HostAndPort(Sandbox.LOOPBACK, port)))
                .clientConfig(
                        DefaultJedisClientConfig.builder().password("secret").build())
                .build());
        Snippet.run(sandbox, "RedisSentinelClient berlin", berlin, """
                record Order(String city) {}
                Order order = new Order("berlin");
                var serversByRegion = Map.of("berlin", berlin);
                double longitude = 13.4, latitude = 52.5;
                String carId = "17";
                """ + code.text() + "return null;");
        assertEquals(1, primary.integer("WAIT", 1, Await.PATIENCE.toMillis()));
        assertEquals(1, replica.integer("ZCARD", "cars:berlin"));
    }

    private int serve(Block config) {
        return sandbox.mortise(sandbox.directory(), "--include", sandbox.file("mortise.conf", config.text()))
                .port();
    }

    private RespClient logIn(int port) {
        RespClient client = sandbox.connect(port);
        client.ok("AUTH", "secret");
        return client;
    }
}
