package dev.mortise.api;

import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * Gives back the fields of a saved value. A field that is missing or of another kind throws
 * {@link MalformedDataException}, as a loader should for content that it rejects.
 */
public interface ValueReader {
    /** The version that the type had when the value was saved. For one of Redis's own types, the RDB type byte. */
    int version();

    /** Which family wrote the data. The two give RDB type byte 22 different meanings. */
    RdbDialect dialect();

    /** Reads what {@link ValueWriter#writeUnsigned} wrote. */
    long readUnsigned();

    /** Reads what {@link ValueWriter#writeSigned} wrote. */
    default long readSigned() {
        return readUnsigned();
    }

    /**
     * Reads an unsigned number that counts the fields or items to come. One too large for the bytes that are left is
     * refused, so it is safe to allocate by.
     */
    int readCount();

    /** Reads what {@link ValueWriter#writeDouble} wrote. */
    double readDouble();

    /** Reads what {@link ValueWriter#writeFloat} wrote. */
    float readFloat();

    /** Returns a new array. */
    byte[] readBytes();

    /** As {@link #readBytes}, for bytes that the loader copies. Keeping the view would keep a much larger array alive. */
    default Bytes readView() {
        return Bytes.wrap(readBytes());
    }

    /** Reads bytes that have no length before them. Only the layouts of Redis's own types have such fields. */
    byte[] readRaw(int length);

    /** Reads what {@link ValueWriter#writeString} wrote. */
    default String readString() {
        return new String(readBytes(), UTF_8);
    }
}
