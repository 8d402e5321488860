package dev.mortise.persistence;

/** The data directory cannot be used as it is. The message names the cause and, if there is one, the remedy. */
public final class StorageException extends RuntimeException {
    StorageException(String message) {
        super(message);
    }

    StorageException(String message, Throwable cause) {
        super(message, cause);
    }
}
