package dev.mortise.replication;

import dev.mortise.api.Bytes;
import dev.mortise.engine.Session;
import dev.mortise.engine.clients.Outlet;
import dev.mortise.engine.keyspace.EngineLock;
import java.util.concurrent.TimeUnit;

/** What a primary knows of one replica, and the sending of changes to it. */
final class Replica {
    enum State {
        WAITING("wait_bgsave"),
        TRANSFERRING("send_bulk"),
        /** It finds the end of a marked snapshot only if nothing follows, so changes wait until it reports. */
        LOADING("online"),
        ONLINE("online");

        final String word;

        State(String word) {
            this.word = word;
        }
    }

    final Session session;
    final Outlet outlet;
    final Wishes wishes;

    /** False for one that has asked with {@code SYNC}, and so never reports. */
    final boolean reports;

    final long arrivalNanos = System.nanoTime();

    State state = State.WAITING;
    boolean awaitsOwnTransfer = true;

    /** Until its snapshot starts, blank lines show it that the primary lives. */
    boolean awaitsHeader = true;

    long acknowledged = -1;
    long synced = -1;

    /** The offset of the first change that it has not been sent, once its snapshot is cut. */
    long position = Long.MAX_VALUE;

    private final EngineLock lock;
    private final ChangeStream stream;
    private long heardNanos = arrivalNanos;
    private long bytesHeard;
    private boolean sending;

    Replica(Session session, Outlet outlet, boolean reports, EngineLock lock, ChangeStream stream) {
        this.session = session;
        this.outlet = outlet;
        this.wishes = Wishes.of(session);
        this.reports = reports;
        this.lock = lock;
        this.stream = stream;
    }

    /** In bytes that have yet to be sent. */
    long backlog() {
        return Math.max(0, stream.offset() - position);
    }

    /** Whether it has its snapshot, and says how far it has come. */
    boolean isFollowing() {
        return state == State.ONLINE && reports;
    }

    void hear() {
        heardNanos = System.nanoTime();
    }

    /** While it loads it sends only blank lines, which count too. */
    long silentSeconds() {
        if (outlet.bytesReceived() != bytesHeard) {
            bytesHeard = outlet.bytesReceived();
            hear();
        }
        return TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - heardNanos);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A failure closes the connection.
    void say(String text) {
        outlet.send(Bytes.of(text));
    }

    /** Sends the changes once its thread has served the requests at hand, so that they all go in one write. */
    void wake() {
        if (!sending && state == State.ONLINE) {
            sending = true;
            outlet.execute(this::sendMore);
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private void sendMore() {
        lock.run(() -> {
            sending = !session.isClosed() && backlog() > 0;
            if (sending) {
                Bytes next = stream.backlog().read(position);
                position += next.length();
                outlet.send(next).thenAccept(taken -> {
                    if (taken) {
                        sendMore();
                    }
                });
            }
        });
    }
}
