package dev.mortise.persistence;

import dev.mortise.aof.AofBatch;
import dev.mortise.api.Bytes;
import dev.mortise.api.Keys;
import dev.mortise.api.RdbDialect;
import dev.mortise.api.Rewriter;
import dev.mortise.api.SettingValues;
import dev.mortise.api.spi.Request;
import dev.mortise.api.spi.StoredKey;
import dev.mortise.engine.keyspace.Snapshot;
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
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** Writes a snapshot as an RDB file or as commands. */
final class SnapshotWriter {
    private final Snapshot snapshot;
    private final RdbDialect dialect;
    private final BooleanSupplier cancelled;

    /** Writing ends with {@link CancellationException} soon after {@code cancelled} holds. */
    SnapshotWriter(Snapshot snapshot, SettingValues settings, BooleanSupplier cancelled) {
        this.snapshot = snapshot;
        this.dialect = settings.get(RdbDumper.DIALECT);
        this.cancelled = cancelled;
    }

    void writeRdb(OutputStream out, Instant now) {
        RdbWriter writer = new RdbWriter(
                out,
                dialect,
                snapshot.kinds(),
                new TreeMap<>(Map.of(
                        "ctime",
                        Long.toString(now.getEpochSecond()),
                        "mortise-id",
                        UUID.randomUUID().toString())));
        snapshot.sizes().forEach(size -> writer.writeSizeHint(size.database(), size.keys(), size.keysWithDeadline()));
        forEachKey(writer::write);
        writer.finish();
    }

    void writeCommands(OutputStream out) {
        AofBatch batch = new AofBatch();
        forEachKey(stored -> {
            Rewriter.Commands commands = words -> {
                batch.append(stored.database(), Request.of(words));
                if (batch.size() >= AppendLog.BATCH_SIZE) {
                    drain(batch, out);
                }
            };
            if (!stored.value().rewrite(stored.key(), commands)) {
                commands.emit("RESTORE", stored.key(), 0, ValueCodec.dump(stored.value(), dialect));
            }
            if (stored.deadline() != Keys.NO_DEADLINE) {
                commands.emit("PEXPIREAT", stored.key(), stored.deadline());
            }
        });
        if (batch.size() > 0) {
            drain(batch, out);
        }
    }

    private void forEachKey(Consumer<StoredKey> sink) {
        snapshot.forEach(stored -> {
            if (cancelled.getAsBoolean()) {
                throw new CancellationException();
            }
            try {
                sink.accept(stored);
            } catch (UncheckedIOException e) {
                throw e;
            } catch (RuntimeException | StackOverflowError e) {
                throw new StorageException(
                        "the key " + stored.key().quoted() + " of type '"
                                + stored.value().type() + "' cannot be saved: " + e,
                        e);
            }
        });
    }

    private static void drain(AofBatch batch, OutputStream out) {
        Bytes bytes = batch.seal();
        try {
            out.write(bytes.array(), bytes.offset(), bytes.length());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        batch.clear();
    }
}
