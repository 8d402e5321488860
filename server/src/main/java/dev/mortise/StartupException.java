package dev.mortise;

/** Mortise could not start. The message names the cause, and no stored data has changed. */
public final class StartupException extends RuntimeException {
    /** Names the cause, and if possible the remedy. */
    public StartupException(String message) {
        super(message);
    }

    /** As the other constructor, with the failure behind it. */
    public StartupException(String message, Throwable cause) {
        super(message, cause);
    }
}
