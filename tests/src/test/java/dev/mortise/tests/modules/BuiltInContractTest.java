package dev.mortise.tests.modules;

import dev.mortise.api.RedisModule;
import dev.mortise.testkit.DataTypeContract;
import dev.mortise.testkit.TestClient;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Nested;

/** The built-in types pass the contract that users' types do. */
class BuiltInContractTest {
    /** In a command, {@code K} is the key, {@code W} a word, {@code N} a small number, and {@code T} some seconds in milliseconds. */
    abstract static class BuiltIn extends DataTypeContract {
        private final List<String> writes;
        private final List<String> reads;

        BuiltIn(String writes, String reads) {
            this.writes = List.of(writes.split(", "));
            this.reads = List.of(reads.split(", "));
        }

        @Override
        protected RedisModule module() {
            return registry -> {};
        }

        @Override
        protected List<String> settings() {
            return List.of(
                    "list-max-listpack-size 4",
                    "set-max-listpack-entries 8",
                    "set-max-intset-entries 8",
                    "hash-max-listpack-entries 8",
                    "zset-max-listpack-entries 8",
                    "stream-node-max-entries 5",
                    "hll-sparse-max-bytes 150");
        }

        @Override
        protected void mutate(TestClient client, String key, RandomGenerator random) {
            client.call(Stream.of(writes.get(random.nextInt(writes.size())).split(" "))
                    .map(word -> switch (word) {
                        case "K" -> key;
                        case "W" -> "w".repeat(random.nextInt(3) * 20) + random.nextInt(15);
                        case "N" -> random.nextInt(30);
                        case "T" -> random.nextInt(500, 20_000);
                        default -> word;
                    })
                    .toArray());
        }

        @Override
        protected void read(TestClient client, String key) {
            reads.forEach(read -> client.call(Stream.of(read.split(" "))
                    .map(word -> word.equals("K") ? key : word)
                    .toArray()));
        }
    }

    abstract static class Unordered extends BuiltIn {
        Unordered(String writes, String reads) {
            super(writes, reads);
        }

        @Override
        protected boolean savesInFixedOrder() {
            return false;
        }
    }

    @Nested
    class Strings extends BuiltIn {
        Strings() {
            super(
                    "APPEND K W, APPEND K W, SETRANGE K 400 W, SETBIT K N 1, BITOP NOT K K, BITOP XOR K K b, INCR K, SET K N NX, PEXPIRE K 900000, GETEX K PERSIST",
                    "GET K");
        }
    }

    @Nested
    class HyperLogLogs extends BuiltIn {
        HyperLogLogs() {
            super("PFADD K W N T, PFADD K T T, PFCOUNT K, PFMERGE K b", "GET K");
        }
    }

    @Nested
    class Lists extends BuiltIn {
        Lists() {
            super(
                    "LPUSH K W N, RPUSH K W W, LPOP K, LSET K N W, LREM K 1 W, LINSERT K AFTER W N, LMOVE K b RIGHT LEFT",
                    "LRANGE K 0 -1");
        }
    }

    @Nested
    class Sets extends Unordered {
        Sets() {
            super("SADD K N N, SADD K W N N, SREM K N, SPOP K, SMOVE K b N, SUNIONSTORE K K b", "SMEMBERS K");
        }
    }

    @Nested
    class Hashes extends Unordered {
        Hashes() {
            super(
                    "HSET K W W N N, HDEL K W, HINCRBY K N N, HPEXPIRE K T FIELDS 2 N 1, HSETEX K PX T FIELDS 1 2 W",
                    "HGETALL K, HPEXPIRETIME K FIELDS 3 1 2 3");
        }
    }

    @Nested
    class SortedSets extends Unordered {
        SortedSets() {
            super("ZADD K N W N N, ZINCRBY K 0.5 W, ZREM K W, ZPOPMIN K, GEOADD K N N W", "ZRANGE K 0 -1 WITHSCORES");
        }
    }

    @Nested
    class Streams extends Unordered {
        // Each producer and consumer is new, as a repeated request and an idle poll move statistics without being
        // logged.
        Streams() {
            super(
                    "XADD K * f W, XADD K MAXLEN 25 * W N, XADD K IDMP T T * f W, XGROUP CREATE K g 0 MKSTREAM, XREADGROUP GROUP g T COUNT 2 STREAMS K >, XREADGROUP GROUP g T COUNT 3 CLAIM 0 STREAMS K >, XAUTOCLAIM K g T 500 0 COUNT 1",
                    "XRANGE K - +, XINFO GROUPS K, XPENDING K g - + 1000");
        }
    }
}
