package dev.mortise.testkit;

import dev.mortise.api.Bytes;
import dev.mortise.api.CommandException;
import dev.mortise.api.spi.Request;
import dev.mortise.api.spi.TypedValue;
import dev.mortise.engine.keyspace.Database;
import dev.mortise.engine.keyspace.RedisObject;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.random.RandomGenerator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One server on which a check runs a script, and looks at the result. */
final class Trial implements AutoCloseable {
    /** The keys that are looked at are all shown under this name, so that a copy can equal its source. */
    static final String SHOWN_KEY = "KEY";

    /** What the engine replies for a handler that is at fault, as opposed to one that refuses. */
    private static final Pattern FAULT = Pattern.compile("(?s)(ERR|OOM) the '.*' command failed: .*|MISCONF .*");

    final TestServer server;
    final DataTypeContract contract;

    Trial(DataTypeContract contract, String... settings) {
        this.contract = contract;
        server = new TestServer(
                () -> List.of(contract.module()),
                false,
                Stream.of(List.of("appendfsync no", "save \"\""), contract.settings(), List.of(settings))
                        .flatMap(List::stream)
                        .toArray(String[]::new));
    }

    @Nullable
    Object run(Request command) {
        try {
            return server.call(
                    IntStream.range(0, command.size()).mapToObj(command::word).toArray());
        } catch (CommandException error) {
            if (FAULT.matcher(error.getMessage()).matches()) {
                throw new AssertionError(Transcript.print(command) + Transcript.ARROW + error.getMessage(), error);
            }
            return error;
        }
    }

    @Nullable
    Object step(Request command) {
        server.advance(Script.TIME_PER_COMMAND);
        return run(command);
    }

    void run(Script script) {
        script.commands().forEach(this::step);
    }

    /** Has the contract make random changes. A fault ends the script, and is left for the checks to shrink. */
    Script record(long seed) {
        RandomGenerator random = new SplittableRandom(seed);
        List<Request> commands = new ArrayList<>();
        TestClient recorder = words -> {
            commands.add(Request.of(words));
            return step(commands.getLast());
        };
        try {
            for (int left = contract.changesPerScript(); left > 0; left--) {
                contract.mutate(
                        recorder, Script.KEYS.get(random.nextInt(random.nextInt(Script.KEYS.size()) + 1)), random);
            }
        } catch (AssertionError fault) {
            if (!(fault.getCause() instanceof CommandException)) {
                throw fault;
            }
        }
        return new Script(commands);
    }

    List<String> presentKeys() {
        return Script.KEYS.stream()
                .filter(key -> server.callLong("EXISTS", key) == 1)
                .toList();
    }

    /** The contract's reads of a key, with their replies. */
    List<String> read(String key) {
        List<String> lines = new ArrayList<>();
        TestClient recorder = words -> {
            Object reply = run(Request.of(words));
            lines.add(Transcript.print(Request.of(Stream.of(words)
                            .map(word -> key.equals(word) ? SHOWN_KEY : word)
                            .toArray()))
                    + Transcript.ARROW
                    + Transcript.printReply(reply));
            return reply;
        };
        if (server.callLong("EXISTS", key) == 1) {
            recorder.call("TYPE", key);
            contract.read(recorder, key);
        }
        return lines;
    }

    /** All that can be seen of a key. */
    List<String> observe(String key) {
        List<String> lines = read(key);
        lines.add("PEXPIRETIME" + Transcript.ARROW + server.call("PEXPIRETIME", key));
        if (contract.savesInFixedOrder()) {
            lines.add(dump(key));
        }
        return lines;
    }

    String dump(String key) {
        return "DUMP" + Transcript.ARROW + Transcript.printReply(server.call("DUMP", key));
    }

    /** Of the script's keys, and of the module's state. */
    List<String> observeAll() {
        List<String> lines = new ArrayList<>();
        Script.KEYS.forEach(key -> lines.addAll(observe(key)));
        if (contract.savesInFixedOrder()) {
            server.engine()
                    .lock()
                    .call(server.engine().states()::saveAll)
                    .forEach(state ->
                            lines.add("DUMP of the state '" + state.value().typeName() + "'" + Transcript.ARROW
                                    + Transcript.printReply(state.value().fields())));
        }
        return lines;
    }

    /** The object behind a key, or null if there is none or its value is inline. */
    @Nullable
    TypedValue<?> objectAt(String key) {
        return server.engine().lock().call(() -> {
            Database database = server.engine().keyspace().database(0);
            RedisObject record = database.find(Bytes.of(key), Database.hash(Bytes.of(key)));
            return record == null || record.isInline() ? null : database.value(record);
        });
    }

    void restore(String key, Object payload, long deadline) {
        server.call("RESTORE", key, Math.max(0, deadline), payload, "REPLACE", "ABSTTL");
    }

    void rewriteLog() {
        server.call("BGREWRITEAOF");
        while (String.valueOf(server.callText("INFO", "persistence"))
                .matches("(?s).*aof_rewrite_(in_progress|scheduled):1.*")) {
            LockSupport.parkNanos(1_000_000);
        }
        if (String.valueOf(server.callText("INFO", "persistence")).contains("aof_last_bgrewrite_status:err")) {
            server.call("SAVE"); // Its error has the cause, unless that lies in the rewriter.
            throw new AssertionError("The rewrite of the log failed: the type's rewriter has thrown.");
        }
    }

    @Override
    public void close() {
        server.close();
    }
}
