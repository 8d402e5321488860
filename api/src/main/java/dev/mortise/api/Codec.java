package dev.mortise.api;

/**
 * How values are saved and loaded, as one object: see {@link DataType.Builder#codec(Codec)}.
 *
 * @param <T> the class of the values
 */
public interface Codec<T> {
    /** The version of what {@link #save} writes, from 0 to {@link DataType#MAX_VERSION}. */
    int version();

    /** Writes a value. It may run on another thread while commands read the value, and must change nothing. */
    void save(T value, ValueWriter out);

    /** Reads a value of this version or an earlier one, on any thread. */
    T load(ValueReader in);
}
