package dev.mortise.api;

/** Saved bytes are damaged, or hold something that cannot be loaded. */
public class MalformedDataException extends RuntimeException {
    public MalformedDataException(String message) {
        super(message);
    }

    public MalformedDataException(String message, Throwable cause) {
        super(message, cause);
    }
}
