package dev.mortise.replication;

import static java.util.Objects.requireNonNullElse;

import dev.mortise.api.Bytes;
import dev.mortise.api.RdbDialect;
import dev.mortise.engine.Engine;
import dev.mortise.persistence.Transfers;
import dev.mortise.persistence.disk.DurableFiles;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One snapshot on its way to the replicas that take the same form of it. The slowest sets the pace, and one that stalls is dropped. */
final class FullSync implements Transfers.Receivers {
    private static final Logger LOG = LoggerFactory.getLogger(FullSync.class);

    private final Engine engine;
    private final Replicas replicas;
    private final Wishes form;
    private final Supplier<Integer> timeoutSeconds;

    /** With each one's last write. From the cut on, only the transfer's thread uses it. */
    private final Map<Replica, CompletableFuture<Boolean>> members = new LinkedHashMap<>();

    FullSync(Engine engine, Replicas replicas, Wishes form, Supplier<Integer> timeoutSeconds) {
        this.engine = engine;
        this.replicas = replicas;
        this.form = form;
        this.timeoutSeconds = timeoutSeconds;
    }

    /** Takes in the waiting replicas that fit. */
    void gather() {
        for (Replica replica : replicas.all()) {
            if (replica.awaitsOwnTransfer && replica.wishes.fitsTransferFor(form)) {
                replica.awaitsOwnTransfer = false;
                members.put(replica, CompletableFuture.completedFuture(true));
            }
        }
    }

    @Override
    public Map<String, String> begin() {
        gather();
        members.keySet().removeIf(replica -> replica.session.isClosed());
        checkAnyLeft();
        StreamStart start = replicas.cut();
        for (Replica replica : members.keySet()) {
            replica.state = Replica.State.TRANSFERRING;
            replica.position = replica.wishes.wantsOnlySnapshot() ? Long.MAX_VALUE : replicas.stream.offset();
            if (replica.reports) {
                replica.say("+FULLRESYNC " + replicas.stream.history.id() + " " + replicas.stream.offset() + "\r\n");
            }
        }
        return start.fields();
    }

    @Override
    public @Nullable RdbDialect dialect() {
        return form.dialect();
    }

    @Override
    public void take(DurableFiles.Content snapshot, boolean fitsDialect) throws IOException {
        if (!fitsDialect) {
            LOG.warn(
                    "The data has what Valkey cannot hold, so the replica {} will refuse it. 'mortise convert' on a dump names the keys",
                    form.address());
        }
        if (form.takesMark()) {
            String mark = History.randomId();
            sendHeader("EOF:" + mark);
            snapshot.writeTo(new ToMembers());
            // A report may follow the mark at once.
            engine.lock().run(() -> members.keySet().forEach(replica -> setState(replica, Replica.State.LOADING)));
            send(Bytes.of(mark));
        } else {
            sendWithLength(snapshot);
        }
        send(Bytes.EMPTY);
    }

    /** Only a file can tell the length ahead. */
    private void sendWithLength(DurableFiles.Content snapshot) throws IOException {
        try (FileChannel file = FileChannel.open(
                Files.createTempFile("mortise-sync", ".rdb"),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE)) {
            snapshot.writeTo(Channels.newOutputStream(file));
            sendHeader(Long.toString(file.size()));
            Channels.newInputStream(file.position(0)).transferTo(new ToMembers());
        }
    }

    private void sendHeader(String header) {
        engine.lock().run(() -> members.keySet().forEach(replica -> replica.awaitsHeader = false));
        send(Bytes.of("$" + header + "\r\n"));
    }

    private void send(Bytes bytes) {
        members.entrySet().removeIf(member -> !isTaken(member.getKey(), member.getValue()));
        checkAnyLeft();
        members.replaceAll((replica, last) -> replica.outlet.send(bytes));
    }

    private boolean isTaken(Replica replica, CompletableFuture<Boolean> write) {
        boolean taken = write.completeOnTimeout(false, timeoutSeconds.get(), TimeUnit.SECONDS)
                .join();
        if (!taken) {
            engine.lock().run(() -> replicas.drop(replica, "it has stopped reading its snapshot"));
        }
        return taken;
    }

    private void checkAnyLeft() {
        if (members.isEmpty()) {
            throw new CancellationException("no replica is left to take it");
        }
    }

    private static void setState(Replica replica, Replica.State state) {
        replica.state = state;
        replica.hear();
        replica.wake();
    }

    void end(@Nullable Throwable failure) {
        for (Replica replica : members.keySet()) {
            if (failure != null) {
                replicas.drop(replica, "its snapshot failed: " + requireNonNullElse(failure.getMessage(), failure));
                continue;
            }
            LOG.info("The replica {} has been sent all the data", replica.wishes.address());
            if (replica.wishes.wantsOnlySnapshot()) {
                engine.clients().kill(replica.session);
            } else if (!form.takesMark()) {
                setState(replica, Replica.State.ONLINE);
            }
        }
    }

    private final class ToMembers extends OutputStream {
        @Override
        public void write(int value) {
            send(Bytes.wrap(new byte[] {(byte) value}));
        }

        @Override
        public void write(byte[] bytes, int offset, int length) {
            send(Bytes.wrap(bytes, offset, length));
        }
    }
}
