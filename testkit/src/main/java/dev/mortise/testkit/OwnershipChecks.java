package dev.mortise.testkit;

import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.mortise.api.Bytes;
import dev.mortise.api.spi.Request;
import dev.mortise.api.spi.TypedValue;
import dev.mortise.engine.Engine;
import dev.mortise.engine.keyspace.Snapshot;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** Reads, copies and frees leave other values alone. */
final class OwnershipChecks {
    private OwnershipChecks() {}

    static void copyIsolation(Trial trial, Script script) {
        trial.run(script.firstHalf());
        for (String key : trial.presentKeys()) {
            trial.server.call("COPY", key, "shared " + key);
            trial.restore(
                    "reference " + key,
                    requireNonNull(trial.server.call("DUMP", key)),
                    trial.server.callLong("PEXPIRETIME", key));
            TypedValue<?> object = trial.objectAt(key);
            if (object != null) {
                putCopy(trial, key, object);
                Transcript.assertSame(
                        "A copy differs from its source. Does the copy hook keep every field?",
                        trial.observe(key),
                        trial.observe("copy"));
                trial.server.call("DEL", "copy");
                Transcript.assertSame(
                        "Freeing a copy has changed its source. Does the copy hook share what the free hook releases?",
                        trial.observe("reference " + key),
                        trial.observe(key));
            }
        }
        trial.run(script.secondHalf());
        for (String key : Script.KEYS) {
            Transcript.assertSame(
                    "A write has changed a copy of its key. Does the copy hook share something that changes?",
                    trial.observe("reference " + key),
                    trial.observe("shared " + key));
        }
    }

    private static <T> void putCopy(Trial trial, String key, TypedValue<T> object) {
        trial.server.write(call -> {
            call.keys()
                    .put(
                            Bytes.of("copy"),
                            object.type(),
                            trial.server.engine().dumper().copy(object.type(), object.value()),
                            call.keys().deadline(Bytes.of(key)));
            return true;
        });
    }

    static void readsChangeNothing(Trial trial, Script script) {
        for (Request command : script.commands()) {
            trial.server.advance(Script.TIME_PER_COMMAND);
            checkUnloggedChange(trial, command);
        }
        trial.presentKeys()
                .forEach(key -> trial.contract.read(words -> checkUnloggedChange(trial, Request.of(words)), key));
    }

    private static @Nullable Object checkUnloggedChange(Trial trial, Request command) {
        List<String> before = Script.KEYS.stream().map(trial::dump).toList();
        long changes = changeCount(trial);
        Object reply = trial.run(command);
        if (changeCount(trial) == changes
                && !before.equals(Script.KEYS.stream().map(trial::dump).toList())) {
            throw new AssertionError(
                    Transcript.print(command)
                            + " has changed a value without being logged. A value from read(...) or after leaveUnchanged(...) must stay as it is.");
        }
        return reply;
    }

    private static long changeCount(Trial trial) {
        return trial.server.engine().lock().call(trial.server.engine().journal()::changeCount);
    }

    @SuppressWarnings("IdentityHashMapUsage")
    static void freeRunsOnce(Trial trial, Script script) {
        Map<Object, Integer> frees = Collections.synchronizedMap(new IdentityHashMap<>());
        List<RuntimeException> failures = new CopyOnWriteArrayList<>();
        Engine engine = trial.server.engine();
        engine.lock()
                .run(() -> engine.keyspace().ledger().freeWith(value -> {
                    if (value.type().hasFreeHook()) {
                        frees.merge(value.value(), 1, Integer::sum);
                    }
                    try {
                        value.free();
                    } catch (RuntimeException e) {
                        failures.add(e);
                    }
                }));
        try (Snapshot snapshot = engine.beginSnapshot()) {
            runAndShare(trial, script.firstHalf(), frees);
        }
        try (Snapshot snapshot = engine.beginSnapshot()) {
            runAndShare(trial, script.secondHalf(), frees);
        }
        trial.server.call("FLUSHALL");
        if (!failures.isEmpty()) {
            throw new AssertionError(
                    "The free hook has thrown " + failures.getFirst() + ". Does the copy hook share what it releases?",
                    failures.getFirst());
        }
        frees.values()
                .forEach(
                        count -> assertEquals(
                                1,
                                count,
                                "The number of times that a value was freed. Each key needs an object of its own, from the factory, the loader or the copy hook."));
    }

    private static void runAndShare(Trial trial, Script script, Map<Object, Integer> frees) {
        for (int i = 0; i < script.commands().size(); i++) {
            trial.step(script.commands().get(i));
            for (String key : Script.KEYS) {
                TypedValue<?> object = trial.objectAt(key);
                // A value without a hook may be a constant that many keys hold.
                if (object != null
                        && object.type().hasFreeHook()
                        && frees.computeIfAbsent(object.value(), value -> 0) > 0) {
                    throw new AssertionError("The key " + key + " holds an object that has been freed.");
                }
            }
            if (i % 5 == 0) {
                trial.server.call("COPY", Script.KEYS.get(i % Script.KEYS.size()), "copy", "REPLACE");
            }
        }
    }
}
