package dev.mortise.api;

/** Saved data that cannot be loaded. The message names the cause. */
public class MalformedDataException extends RuntimeException {
    public MalformedDataException(String message) {
        super(message);
    }

    public MalformedDataException(String message, Throwable cause) {
        super(message, cause);
    }

    /** The same kind of failure, with words before its message that say where it is. */
    public MalformedDataException prefixed(String place) {
        return new MalformedDataException(place + getMessage(), this);
    }
}
