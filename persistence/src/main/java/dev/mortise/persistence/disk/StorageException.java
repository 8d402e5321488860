package dev.mortise.persistence.disk;

/** The data directory cannot be used as it is. The message names the cause and, if there is one, the remedy. */
public final class StorageException extends RuntimeException {
    public StorageException(String message) {
        super(message);
    }

    public StorageException(String message, Throwable cause) {
        super(message, cause);
    }
}
