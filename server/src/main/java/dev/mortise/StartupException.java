package dev.mortise;

/** Mortise could not start. The message names the cause, and no stored data has changed. */
public final class StartupException extends RuntimeException {
    public StartupException(String message) {
        super(message);
    }

    public StartupException(String message, Throwable cause) {
        super(message, cause);
    }
}
