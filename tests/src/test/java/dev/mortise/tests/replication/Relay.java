package dev.mortise.tests.replication;

import dev.mortise.tests.support.Io;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/** Stands between a replica and its primary, and does harm to what the primary sends. */
final class Relay implements AutoCloseable {
    private final ServerSocket listener = Io.call(() -> new ServerSocket(0, 50, InetAddress.getLoopbackAddress()));
    private final int primaryPort;

    /** How many more bytes pass before the next harm, or negative for none. */
    final AtomicLong bytesToHarm = new AtomicLong(-1);

    final AtomicInteger harms = new AtomicInteger();
    volatile Harm harm = Harm.CUT;
    volatile boolean stalled;

    enum Harm {
        CUT,
        FLIP_A_BIT
    }

    Relay(int primaryPort) {
        this.primaryPort = primaryPort;
        Thread.startVirtualThread(() -> ignoringHangUps(() -> {
            while (true) {
                Socket replica = listener.accept();
                Socket primary = new Socket(InetAddress.getLoopbackAddress(), this.primaryPort);
                Thread.startVirtualThread(() -> ignoringHangUps(() -> pass(replica, primary, false)));
                Thread.startVirtualThread(() -> ignoringHangUps(() -> pass(primary, replica, true)));
            }
        }));
    }

    int port() {
        return listener.getLocalPort();
    }

    private Void pass(Socket from, Socket to, boolean fromPrimary) throws IOException {
        try (from;
                to) {
            to.setTcpNoDelay(true);
            byte[] block = new byte[16 * 1024];
            for (int count = from.getInputStream().read(block);
                    count > 0;
                    count = from.getInputStream().read(block)) {
                while (fromPrimary && stalled && !listener.isClosed()) {
                    LockSupport.parkNanos(5_000_000);
                }
                int read = count;
                long left = fromPrimary ? bytesToHarm.getAndUpdate(bytes -> Math.max(-1, bytes - read)) : -1;
                if (left >= 0 && left < count) {
                    harms.incrementAndGet();
                    if (harm == Harm.CUT) {
                        to.getOutputStream().write(block, 0, (int) left);
                        return null;
                    }
                    block[(int) left] ^= 4;
                }
                to.getOutputStream().write(block, 0, count);
            }
        }
        return null;
    }

    private static void ignoringHangUps(Callable<?> work) {
        try {
            work.call();
        } catch (Exception hangUp) {
            // Either side may close its connection at any time.
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }
}
