package dev.mortise.replication;

import java.io.IOException;
import java.net.Socket;
import java.util.function.IntSupplier;

/**
 * What a replica needs of its server's network.
 *
 * @param ownPort the port to tell the primary, or 0
 */
public record Network(Sockets sockets, IntSupplier ownPort) {
    /** Makes sockets that are not connected yet. */
    @FunctionalInterface
    public interface Sockets {
        Socket create() throws IOException;
    }
}
