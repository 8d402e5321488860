package dev.mortise.api;

/** What a command does with a key, and so which permission on it a user needs: see {@link CommandBuilder#uses}. */
public enum KeyUse {
    /** It only looks at the value. */
    READ,
    /** It changes the value, and its reply shows nothing of what was there but counts. */
    WRITE,
    /** As {@link #WRITE}, unless the handler reads the value, as an option may ask. That then needs both permissions. */
    WRITE_UNLESS_READ,
    /** It changes the value, and shows or moves some of it. */
    READ_WRITE
}
