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
    /** Can harm a server or show much of it, so that the ACL rule {@code -@dangerous} forbids it. {@link #ADMIN} implies this. */
    DANGEROUS,
    /** May make its client wait: see {@link Call#block}. */
    BLOCKING,
    /** Touches no data, and so runs while the data is loading. */
    LOADING,
    /** Is refused in a transaction. */
    NO_MULTI,
    /** Runs a script: see {@link Call#scripts}. Unless it is {@link #READONLY}, the commands that it invokes may write. */
    SCRIPT,
    /** Touches no data, and so runs while a script has been running too long. */
    BUSY,
    /** Takes constant or logarithmic time. */
    FAST
}
