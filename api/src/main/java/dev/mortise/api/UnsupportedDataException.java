package dev.mortise.api;

/** Saved data that may well be intact, but has no place in this server. It is never repaired, as that would drop it. */
public final class UnsupportedDataException extends MalformedDataException {
    /** Says what the data holds that cannot be kept. */
    public UnsupportedDataException(String message) {
        super(message);
    }

    private UnsupportedDataException(String message, Throwable cause) {
        super(message, cause);
    }

    @Override
    public UnsupportedDataException prefixed(String place) {
        return new UnsupportedDataException(place + getMessage(), this);
    }
}
