package dev.mortise.engine.clients;

/** What a connection is for, under the names of {@code CLIENT LIST TYPE}. */
public enum ClientType {
    NORMAL(""),
    PUBSUB("P"),
    REPLICA("S"),
    /** A replica's own connection to its primary. */
    MASTER("M");

    private final String flag;

    ClientType(String flag) {
        this.flag = flag;
    }

    String flag() {
        return flag;
    }
}
