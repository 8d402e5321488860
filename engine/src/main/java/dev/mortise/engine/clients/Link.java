package dev.mortise.engine.clients;

/** A client's connection, as far as commands can see it. Any thread may ask, and a figure may be a moment old. */
public interface Link {
    String address();

    String localAddress();

    /** Whether the client is on another machine. */
    boolean isRemote();

    /** Whether a reply is due that depends on more than the client. */
    boolean isWaiting();

    /** Of requests that have yet to run. */
    long inputBytes();

    /** Of replies that it has yet to read. */
    long outputBytes();

    long bytesReceived();

    long bytesSent();

    /** Closes it soon, without waiting. */
    void close();
}
