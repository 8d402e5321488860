package dev.mortise.benchmarks.race;

import static dev.mortise.benchmarks.race.Words.key;
import static dev.mortise.benchmarks.race.Words.letters;
import static dev.mortise.benchmarks.race.Words.words;
import static java.nio.charset.StandardCharsets.US_ASCII;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;

/** Two scripts that applications run all the time. */
final class ScriptSuite {
    private static final String RELEASE = """
            if redis.call('get', KEYS[1]) == ARGV[1] then
              return redis.call('del', KEYS[1])
            end
            return 0
            """;
    private static final String LIMIT = """
            local now, window, limit = tonumber(ARGV[1]), tonumber(ARGV[2]), tonumber(ARGV[3])
            redis.call('zremrangebyscore', KEYS[1], 0, now - window)
            if redis.call('zcard', KEYS[1]) >= limit then
              return 0
            end
            redis.call('zadd', KEYS[1], now, now .. ':' .. ARGV[4])
            redis.call('pexpire', KEYS[1], window)
            return 1
            """;

    private ScriptSuite() {}

    static Suite suite(Scale scale) {
        int users = scale.of(100_000);
        String release = sha1(RELEASE);
        String limiter = sha1(LIMIT);
        // Each lock is taken, and then released by its owner.
        CommandGenerator lock = (n, random) -> n % 2 == 0
                ? words("SET", key("lock:", n / 2), key("owner:", n / 2), "NX PX 30000")
                : words("EVALSHA", release, "1", key("lock:", n / 2), key("owner:", n / 2));
        CommandGenerator limit = (n, random) -> words(
                "EVALSHA",
                limiter,
                "1",
                key("rate:", random.nextInt(users)),
                Long.toString(1_800_000_000_000L + n / 10),
                "60000 100",
                letters(6, random));
        return new Suite(
                "scripts",
                Suite.NO_PERSISTENCE,
                List.of(new Fill(
                        "scripts", 2, 1, 1, (n, random) -> List.of("SCRIPT", "LOAD", n == 0 ? RELEASE : LIMIT))),
                List.of(
                        new Workload("A lock and its release by EVALSHA, pipeline 16", 50, 16, lock).withTarget(1),
                        new Workload("A lock and its release by EVALSHA, unpipelined", 50, 1, lock).withTarget(1),
                        new Workload("A sliding-window rate limiter by EVALSHA, pipeline 16", 50, 16, limit)
                                .withTarget(1),
                        new Workload("A sliding-window rate limiter by EVALSHA, unpipelined", 50, 1, limit)
                                .withTarget(1)));
    }

    private static String sha1(String script) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-1").digest(script.getBytes(US_ASCII)));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
