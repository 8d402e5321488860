package dev.mortise.api;

/** A property of a command. */
public enum CommandFlag {
    /** May change keys. */
    WRITE,
    /** Reads keys and changes none. */
    READONLY,
    /** A write that needs no more memory to speak of, and so still runs when memory is full. */
    SHRINKS,
    /** Controls the server. */
    ADMIN,
    /** Takes constant or logarithmic time. */
    FAST
}
