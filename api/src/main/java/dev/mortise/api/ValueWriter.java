package dev.mortise.api;

/**
 * Takes the fields of a value that is being saved. The loader reads them back in the same order, with the matching
 * methods of {@link ValueReader}.
 */
public interface ValueWriter {
    /** Writes a count or any other 64 bits; small positive numbers take the least room. */
    void writeUnsigned(long value);

    /** Writes a number that may be negative. As in Redis, the file does not tell it from an unsigned one. */
    default void writeSigned(long value) {
        writeUnsigned(value);
    }

    /** Writes all 64 bits of a number. */
    void writeDouble(double value);

    /** Writes all 32 bits of a number. */
    void writeFloat(float value);

    /** Writes bytes with their length. Long ones are compressed. */
    void writeBytes(Bytes bytes);

    /** Writes bytes with no length before them. Only the layouts of Redis's own types have such fields. */
    void writeRaw(Bytes bytes);

    /** What {@link ValueReader#version} will give: for one of Redis's own types, the RDB type byte that was written. */
    int version();

    /** Writes text as UTF-8. */
    default void writeString(String text) {
        writeBytes(Bytes.of(text));
    }
}
