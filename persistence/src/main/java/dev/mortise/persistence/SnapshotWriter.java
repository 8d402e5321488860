package dev.mortise.persistence;

import dev.mortise.aof.AofBatch;
import dev.mortise.api.Bytes;
import dev.mortise.api.Keys;
import dev.mortise.api.MalformedDataException;
import dev.mortise.api.RdbDialect;
import dev.mortise.api.Rewriter;
import dev.mortise.api.spi.ModuleData;
import dev.mortise.api.spi.Opaque;
import dev.mortise.api.spi.Request;
import dev.mortise.api.spi.StoredKey;
import dev.mortise.api.spi.TypedValue;
import dev.mortise.engine.Engine;
import dev.mortise.engine.ModuleMarks;
import dev.mortise.engine.ModuleStates;
import dev.mortise.engine.keyspace.Snapshot;
import dev.mortise.engine.keyspace.ValueLedger;
import dev.mortise.persistence.disk.BackgroundOutput;
import dev.mortise.persistence.disk.StorageException;
import dev.mortise.rdb.ChecksumOutput;
import dev.mortise.rdb.RdbTarget;
import dev.mortise.rdb.RdbWriter;
import dev.mortise.rdb.ValueCodec;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes a snapshot as an RDB file or as commands. It ends with {@link CancellationException} if its progress is cancelled. */
final class SnapshotWriter {

    private static final Logger LOG = LoggerFactory.getLogger(SnapshotWriter.class);

    /** A larger value is saved unchecked, since the check needs room for a second one. */
    private static final long MAX_CHECKED_BYTES = Runtime.getRuntime().maxMemory() / 16;

    private final Snapshot snapshot;
    private final Engine engine;
    private final ModuleMarks marks;
    private final RdbDialect dialect;
    private final Instant now;
    private final Progress progress;
    private final Map<String, String> auxFields = new TreeMap<>();
    private long keysWritten;

    SnapshotWriter(Snapshot snapshot, Engine engine, Progress progress) {
        this.snapshot = snapshot;
        this.engine = engine;
        this.marks = new ModuleMarks(engine.catalog());
        this.dialect = engine.catalog().settings().get(RdbDumper.DIALECT);
        this.now = engine.clock().instant();
        this.progress = progress;
        progress.expect(snapshot.sizes().stream().mapToLong(Snapshot.Size::keys).sum());
    }

    void addAuxField(String name, Object value) {
        auxFields.put(name, value.toString());
    }

    void writeRdb(OutputStream out) throws IOException {
        RdbTarget target = RdbTarget.preferring(dialect, snapshot.kinds());
        if (target.dialect() != dialect) {
            LOG.warn(
                    "The file is written for Redis, despite 'rdb-dialect'. 'mortise convert' names the keys that Valkey cannot hold");
        }
        writeRdb(out, target);
    }

    /** This thread encodes and compresses, while another sums and writes. */
    void writeRdb(OutputStream file, RdbTarget target) throws IOException {
        ChecksumOutput summed = new ChecksumOutput(file);
        try (BackgroundOutput out = new BackgroundOutput(summed)) {
            encode(out, target);
            out.flush();
        }
        summed.finish();
    }

    private void encode(OutputStream out, RdbTarget target) {
        addAuxField("ctime", now.getEpochSecond());
        addAuxField("mortise-id", UUID.randomUUID());
        RdbWriter writer = new RdbWriter(out, target, snapshot.kinds(), auxFields, snapshot.libraries());
        snapshot.sizes().forEach(size -> writer.writeSizeHint(size.database(), size.keys(), size.keysWithDeadline()));
        snapshot.moduleData().stream().filter(data -> !data.afterKeys()).forEach(writer::write);
        forEachKey(stored -> writer.write(checked(stored)));
        snapshot.moduleData().stream().filter(ModuleData::afterKeys).forEach(writer::write);
        writer.finish();
    }

    /** A user's codec may not load what it saves. That must fail this file, and not the start that comes after the good ones are gone. */
    private StoredKey checked(StoredKey stored) {
        TypedValue<?> value = stored.value();
        if (!Opaque.canHold(value.type()) || value.memory() > MAX_CHECKED_BYTES) {
            return stored;
        }
        Opaque saved = engine.dumper().seal(value);
        TypedValue<?> loaded = engine.dumper().open(value.type(), saved);
        if (value.type().hasFreeHook()) {
            engine.lock().run(() -> ValueLedger.free(loaded));
        }
        return new StoredKey(stored.database(), stored.key(), saved.typed(), stored.deadline());
    }

    boolean hasWrittenModuleCommands() {
        return !marks.isEmpty();
    }

    /** Without modules' commands, a user's value is one {@code RESTORE}. */
    void writeCommands(OutputStream out, boolean withModuleCommands) {
        AofBatch batch = new AofBatch();
        snapshot.moduleData().forEach(data -> batch.append(0, ModuleStates.command(data)));
        snapshot.libraries().forEach(code -> batch.append(0, Request.of("FUNCTION", "LOAD", code)));
        forEachKey(stored -> {
            Rewriter.Commands commands = words -> {
                Request request = Request.of(words);
                Request mark = marks.ahead(engine.catalog().commands().find(request));
                if (mark != null) {
                    batch.append(stored.database(), mark);
                }
                batch.append(stored.database(), request);
                if (batch.size() >= AppendLog.BATCH_SIZE) {
                    drain(batch, out);
                }
            };
            boolean mayRewrite =
                    withModuleCommands || !Opaque.canHold(stored.value().type());
            if (!mayRewrite || !stored.value().rewrite(stored.key(), commands)) {
                commands.emit(
                        "RESTORE",
                        stored.key(),
                        0,
                        ValueCodec.dump(checked(stored).value(), dialect));
            }
            if (stored.deadline() != Keys.NO_DEADLINE) {
                commands.emit("PEXPIREAT", stored.key(), stored.deadline());
            }
        });
        // Once more, as a type's commands may have changed the state.
        snapshot.moduleData().stream()
                .filter(data -> hasWrittenModuleCommands())
                .forEach(data -> batch.append(0, ModuleStates.command(data)));
        if (batch.size() > 0) {
            drain(batch, out);
        }
    }

    @SuppressWarnings("ThreadPriorityCheck") // Only waits depend on the yield, and no result.
    private void forEachKey(Consumer<StoredKey> sink) {
        Consumer<StoredKey> naming = stored -> {
            progress.checkCancelled();
            try {
                sink.accept(stored);
                keysWritten++;
            } catch (UncheckedIOException e) {
                throw e;
            } catch (RuntimeException | StackOverflowError e) {
                throw new StorageException(
                        "the key " + stored.key().quoted() + " of type '"
                                + stored.value().type() + "' cannot be saved: "
                                + (e instanceof MalformedDataException ? e.getMessage() : e),
                        e);
            }
        };
        while (snapshot.step(Snapshot.KEYS_PER_STEP, naming)) {
            progress.reach(keysWritten);
            progress.hold(snapshot.heldBytes());
            Thread.yield(); // With few cores, a client would otherwise wait for this thread's whole time slice.
        }
    }

    private static void drain(AofBatch batch, OutputStream out) {
        Bytes bytes = batch.seal(0, 0); // A base is whole before it counts, so nobody looks for holes in it.
        try {
            out.write(bytes.array(), bytes.offset(), bytes.length());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        batch.clear();
    }
}
