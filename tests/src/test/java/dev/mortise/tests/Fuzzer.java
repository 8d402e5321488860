package dev.mortise.tests;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mortise.Mortise;
import dev.mortise.api.CommandException;
import dev.mortise.engine.Engine;
import dev.mortise.persistence.SavedData;
import dev.mortise.persistence.disk.Disk;
import dev.mortise.persistence.disk.StorageException;
import dev.mortise.rdb.RdbReader;
import dev.mortise.rdb.ValueCodec;
import dev.mortise.server.Server;
import dev.mortise.server.config.Configuration;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** Feeds mutations of real files and payloads to the readers. It is a program, so that it can be given a small heap. */
final class Fuzzer {
    private static final int MAX_SEED_LENGTH = 3000;
    private static final List<String> HUGE_LENGTHS = List.of(
            "\u0080\u007f\u00ff\u00ff\u00f0",
            "\u0081\u0000\u0000\u0000\u0001\u0000\u0000\u0000\u0000",
            "\u00ff\u00ff\u00ff\u007f",
            "2000000000");

    private final Random random;
    private final Path directory;

    private Fuzzer(Random random, Path directory) {
        this.random = random;
        this.directory = directory;
    }

    /** Takes an empty directory, the corpus, a seed and a number of rounds. */
    public static void main(String[] args) throws IOException {
        Fuzzer fuzzer = new Fuzzer(new Random(Long.parseLong(args[2])), Path.of(args[0]));
        List<String> payloads = new ArrayList<>();
        List<String> dumps = new ArrayList<>();
        for (String name : List.of(
                "redis-6.2/all-types",
                "redis-8.8/all-types",
                "redis-8.8/hash-field-ttl",
                "valkey-9.1/hash-field-ttl")) {
            String dump = Files.readString(Path.of(args[1], name + ".rdb"), ISO_8859_1);
            dumps.add(dump.substring(0, dump.length() - 8) + "\0".repeat(8)); // No checksum.
            payloads.addAll(fuzzer.valuesIn(dump));
        }
        int rounds = Integer.parseInt(args[3]);
        fuzzer.restore(payloads, 100 * rounds);
        String log = Files.readString(
                Path.of(args[1], "redis-8.8/aof-rdb-base/appendonlydir/appendonly.aof.2.incr.aof"), ISO_8859_1);
        for (int round = 0; round < rounds; round++) {
            fuzzer.load("dump.rdb", fuzzer.mutate(dumps.get(round % dumps.size())));
            fuzzer.load("plain.aof", fuzzer.mutate(log));
            fuzzer.load(
                    "log.manifest",
                    fuzzer.mutate("file dump.rdb seq 1 type b size 42980\nfile plain.aof seq 1 type i\n"));
        }
    }

    /** The type byte and the value of each small key, in the encoding that the peer chose. */
    private List<String> valuesIn(String dump) throws IOException {
        Engine engine = Server.offline(new Configuration(List.of()));
        List<Integer> starts = new ArrayList<>();
        byte[] bytes = dump.getBytes(ISO_8859_1);
        RdbReader.read(
                new ByteArrayInputStream(bytes),
                bytes.length,
                new ValueCodec(engine.catalog().types().all()),
                (key, offset) -> starts.add((int) offset));
        return IntStream.range(1, starts.size())
                .mapToObj(i -> dump.substring(starts.get(i - 1), starts.get(i)))
                .filter(record -> record.length() < MAX_SEED_LENGTH && record.charAt(1) < 64)
                .map(record -> record.charAt(0) + record.substring(2 + record.charAt(1)))
                .toList();
    }

    private String mutate(String original) {
        StringBuilder changed = new StringBuilder(original);
        for (int left = 1 + random.nextInt(3); left > 0 && changed.length() > 1; left--) {
            int at = random.nextInt(changed.length());
            switch (random.nextInt(6)) {
                case 0 -> changed.deleteCharAt(at);
                case 1 ->
                    changed.replace(at, at + random.nextInt(5), HUGE_LENGTHS.get(random.nextInt(HUGE_LENGTHS.size())));
                case 2 -> changed.setCharAt(at, (char) random.nextInt(256));
                case 3 -> changed.setCharAt(at, changed.charAt(random.nextInt(changed.length())));
                default -> changed.setCharAt(at, (char) (changed.charAt(at) ^ (1 << random.nextInt(8))));
            }
        }
        return changed.toString();
    }

    private void restore(List<String> payloads, int count) {
        int accepted = 0;
        try (Mortise db = Mortise.builder().start()) {
            for (int i = 0; i < count; i++) {
                byte[] payload = SortedSetForm.sealed(mutate(payloads.get(i % payloads.size())))
                        .getBytes(ISO_8859_1);
                try {
                    db.call("RESTORE", "k", 0, payload, "REPLACE");
                } catch (CommandException refusal) {
                    checkRefusal(refusal.getMessage());
                    continue;
                }
                accepted++;
                Object saved = db.call("DUMP", "k");
                if (saved != null) { // All its fields may have expired.
                    db.call("RESTORE", "k", 0, saved, "REPLACE");
                }
            }
        }
        assertTrue(accepted > count / 50 && accepted < count / 2, "accepted " + accepted);
    }

    private void load(String name, String content) throws IOException {
        Path file = Files.writeString(directory.resolve(name), content, ISO_8859_1);
        Engine engine = Server.offline(new Configuration(List.of()));
        try {
            SavedData.Damage damage = SavedData.at(Disk.system(), file).get(0).loadInto(engine);
            checkRefusal(damage == null ? "" : damage.description());
        } catch (StorageException refusal) {
            checkRefusal(refusal.getMessage());
        } finally {
            engine.close();
        }
    }

    private static void checkRefusal(String message) {
        assertFalse(message.contains("heap") || message.contains("java."), message);
    }
}
