package dev.mortise.tests.scripting;

import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.mortise.Mortise;
import dev.mortise.tests.support.Await;
import dev.mortise.tests.support.Peer;
import dev.mortise.tests.support.Repository;
import dev.mortise.tests.support.RespClient;
import dev.mortise.tests.support.Sandbox;
import dev.mortise.tests.support.ServerProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Scripts and functions give Redis's replies, and libraries move between the servers. */
class LuaAgreesWithRedisTest {
    private static final String LIBRARY = """
            #!lua name=shop
            local calls = 0
            redis.register_function('add', function(keys, args) return redis.call('incrby', keys[1], args[1]) end)
            """;

    @AutoClose
    final Sandbox sandbox = new Sandbox();

    private final RespClient mortise =
            sandbox.connect(sandbox.embedded(Mortise.builder()).port());

    @Test
    void scriptsGetTheSameReplies() throws IOException {
        RespClient redis = sandbox.peer(Peer.REDIS, sandbox.directory()).client();
        List<String> scripts = Files.readAllLines(Repository.ROOT.resolve("tests/src/test/resources/scripts.lua"));
        for (int protocol : new int[] {2, 3}) {
            Stream.of(redis, mortise).forEach(client -> client.call("HELLO", protocol));
            assertAll(scripts.stream()
                    .map(script -> () ->
                            assertEquals(redis.call("EVAL", script, 0), mortise.call("EVAL", script, 0), script)));
        }
    }

    @Test
    void randomValuesAreEncodedAlike() {
        RespClient redis = sandbox.peer(Peer.REDIS, sandbox.directory()).client();
        String script = """
                math.randomseed(ARGV[1])
                local function value(depth)
                  local kind = math.random(depth > 3 and 3 or 5)
                  if kind == 1 then return (math.random() - 0.5) * 10 ^ math.random(-20, 20) end
                  if kind == 2 then return math.floor((math.random() - 0.5) * 2 ^ math.random(60)) end
                  local items = {}
                  for i = 1, math.random(0, 5) do items[i] = kind == 3 and math.random(0, 255) or value(depth + 1) end
                  return kind == 3 and string.char(unpack(items)) or kind == 4 and items or {key = items}
                end
                local made = value(0)
                local json, packed = cjson.encode(made), cmsgpack.pack(made)
                -- A damaged copy must be refused or read alike.
                local at = math.random(#packed)
                local damaged = packed:sub(1, at - 1) .. string.char(math.random(0, 255)) .. packed:sub(at + 1)
                return {json, packed, cjson.encode(cjson.decode(json)), cmsgpack.pack(cmsgpack.unpack(packed)),
                  (pcall(cmsgpack.unpack, damaged)), (pcall(cjson.decode, json:sub(1, math.random(#json))) and json:find('^[[{"]') ~= nil)}
                """;
        for (int seed = 0; seed < 1500; seed++) {
            assertEquals(redis.list("EVAL", script, 0, seed), mortise.list("EVAL", script, 0, seed), "seed " + seed);
        }
    }

    @ParameterizedTest
    @EnumSource
    void librariesMoveByPayloadAndByReplication(Peer peer) {
        ServerProcess other = sandbox.peer(peer, sandbox.directory(), "--repl-diskless-sync-delay", 0);
        assertEquals("shop", mortise.call("FUNCTION", "LOAD", LIBRARY));
        other.client().ok("FUNCTION", "RESTORE", mortise.text("FUNCTION", "DUMP"));
        mortise.ok("FUNCTION", "RESTORE", other.client().text("FUNCTION", "DUMP"), "FLUSH");
        assertEquals(other.client().call("FUNCTION", "LIST", "WITHCODE"), mortise.call("FUNCTION", "LIST", "WITHCODE"));

        mortise.ok("FUNCTION", "FLUSH");
        mortise.ok("REPLICAOF", Sandbox.LOOPBACK, other.port());
        other.client().call("FCALL", "add", 1, "n", 2);
        Await.until("the data arrives", () -> "2".equals(mortise.call("GET", "n")));
        mortise.ok("REPLICAOF", "NO", "ONE");
        assertEquals(5L, mortise.call("FCALL", "add", 1, "n", 3));

        mortise.call("FUNCTION", "LOAD", "REPLACE", LIBRARY.replace("incrby", "decrby"));
        other.client().ok("REPLICAOF", Sandbox.LOOPBACK, mortise.info("tcp_port"));
        Await.until("it is back", () -> "5".equals(other.client().call("GET", "n")));
        other.client().ok("REPLICAOF", "NO", "ONE");
        assertEquals(1L, other.client().call("FCALL", "add", 1, "n", 4));
    }

    @Test
    void librariesSurviveEveryRoute() {
        for (List<String> settings : List.of(
                List.of("appendonly", "no"),
                List.of("appendonly", "yes"),
                List.of("aof-use-rdb-preamble", "yes"),
                List.of("aof-use-rdb-preamble", "no"))) {
            Mortise.Builder builder =
                    Mortise.builder().directory(sandbox.directory()).set(settings.getFirst(), settings.getLast());
            try (Mortise first = sandbox.embedded(builder)) {
                first.call("FUNCTION", "LOAD", LIBRARY);
                first.call("FUNCTION", "LOAD", LIBRARY.replace("shop", "gone").replace("add", "other"));
                first.call("FUNCTION", "DELETE", "gone");
                first.call("FCALL", "add", 1, "n", 2);
                if (settings.getFirst().startsWith("aof")) {
                    sandbox.connect(first.port()).rewriteLog();
                }
            }
            Mortise second = sandbox.embedded(builder);
            assertEquals(5L, second.call("FCALL", "add", 1, "n", 3), settings::toString);
            assertEquals(1, ((List<?>) second.call("FUNCTION", "LIST")).size());
        }
    }
}
