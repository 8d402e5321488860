package dev.mortise.api;

/** Saved data that cannot be loaded. The message names the cause. */
public class MalformedDataException extends RuntimeException {
    /** Says what is wrong with the data. The engine adds the file, the key and the type. */
    public MalformedDataException(String message) {
        super(message);
    }

    /** As the other constructor, with the failure that showed it. */
    public MalformedDataException(String message, Throwable cause) {
        super(message, cause);
    }

    /** The same kind of failure, with words before its message that say where it is. */
    public MalformedDataException prefixed(String place) {
        return new MalformedDataException(place + getMessage(), this);
    }
}
