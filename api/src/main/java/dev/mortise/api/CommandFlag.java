package dev.mortise.api;

/** A property of a command, as {@code COMMAND INFO} lists it. */
public enum CommandFlag {
    /** May change keys. */
    WRITE,
    /** Reads keys and changes none. */
    READONLY,
    /** Controls the server. */
    ADMIN,
    /** Takes constant or logarithmic time. */
    FAST
}
