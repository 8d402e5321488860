package dev.mortise.testkit;

import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.mortise.api.Bytes;
import dev.mortise.api.MalformedDataException;
import dev.mortise.engine.keyspace.Snapshot;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A value comes back the same on every route. */
final class RecoveryChecks {
    private RecoveryChecks() {}

    static void dump(Trial trial, Script script) {
        trial.run(script);
        List<String> live = trial.observeAll();
        trial.server.call("SAVE");
        trial.server.crash();
        Transcript.assertSame(
                "The data differs after a save and a load. Does the codec keep every field?", live, trial.observeAll());
    }

    static void rewrite(Trial trial, Script script, String suspect) {
        trial.run(script);
        List<String> live = trial.observeAll();
        trial.rewriteLog();
        trial.server.crash();
        Transcript.assertSame(
                "The data differs after a rewrite of the log. Check " + suspect + ".", live, trial.observeAll());
    }

    static void replay(Trial trial, Script script, Runnable pause) {
        trial.run(script);
        List<String> live = trial.observeAll();
        pause.run();
        trial.server.crash();
        Transcript.assertSame(
                "The data differs after a replay of the log. A handler must take the time from call.now() and randomness from"
                        + " call.random(), change only what it got with write(...) or changeState(...), and keep nothing in the module's fields.",
                live,
                trial.observeAll());
    }

    static void dumpAndRestore(Trial trial, Script script) {
        trial.run(script);
        for (String key : trial.presentKeys()) {
            List<String> live = trial.observe(key);
            trial.restore(
                    "restored",
                    requireNonNull(trial.server.call("DUMP", key)),
                    trial.server.callLong("PEXPIRETIME", key));
            Transcript.assertSame(
                    "A value differs after DUMP and RESTORE. Does the codec keep every field?",
                    live,
                    trial.observe("restored"));
        }
    }

    static void snapshotDuringWrites(Trial trial, Script script) {
        trial.run(script.firstHalf());
        List<String> keys = trial.presentKeys();
        List<List<String>> atCut = keys.stream().map(trial::observe).toList();
        Instant cut = trial.server.now();
        List<Runnable> restorations = new ArrayList<>();
        try (Snapshot snapshot = trial.server.engine().beginSnapshot()) {
            trial.run(script.secondHalf());
            snapshot.forEach(stored -> {
                String key = "saved " + stored.key();
                byte[] payload = trial.server.engine().dumper().dump(stored.value());
                restorations.add(() -> trial.restore(key, payload, stored.deadline()));
            });
        }
        trial.server.advance(Duration.between(trial.server.now(), cut));
        restorations.forEach(Runnable::run);
        for (int i = 0; i < keys.size(); i++) {
            Transcript.assertSame(
                    "A snapshot has writes from after its start. Does the copy hook share something that changes?",
                    atCut.get(i),
                    trial.observe("saved " + keys.get(i)));
        }
    }

    static void truncatedInput(Trial trial, Script script) {
        int trailerLength = 10;
        trial.run(script);
        for (String key : trial.presentKeys()) {
            Bytes payload = (Bytes) requireNonNull(trial.server.call("DUMP", key));
            int valueLength = payload.length() - trailerLength;
            for (int length = 1; length < valueLength; length += 1 + valueLength / 200) {
                byte[] cut = Arrays.copyOf(payload.toArray(), length + trailerLength);
                payload.slice(valueLength, payload.length()).copyTo(cut, length);
                assertThrows(
                        MalformedDataException.class,
                        () -> trial.server.engine().dumper().restore(Bytes.wrap(cut)),
                        "The first " + length + " of a value's " + valueLength
                                + " bytes were not refused. A loader must not catch MalformedDataException.");
            }
        }
    }
}
