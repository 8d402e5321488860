package dev.mortise.structures;

import dev.mortise.api.Bytes;
import java.util.function.LongConsumer;
import java.util.random.RandomGenerator;

/**
 * Distinct byte strings.
 *
 * <p>A <em>position</em> names an entry without an object. Positions and the views that they give are valid until the
 * next change. Not thread-safe. Reads change no field, so a snapshot may walk the entries during a query.
 */
public sealed interface BytesSet permits BytesMap, PackedIntegers {
    /** The position of no entry. */
    long NONE = 0;

    /** The number of keys. */
    int size();

    /** Returns a key's position, or {@link #NONE}. */
    long find(Bytes key);

    /** Whether it has a key. */
    default boolean contains(Bytes key) {
        return find(key) != NONE;
    }

    /**
     * Finds the keys that another set has at some positions. In a large table that is several times as fast as one by one.
     *
     * @return a number that means nothing, but must be used, or the compiler drops the loads that make it fast
     */
    default long findAll(BytesSet source, long[] positions, int count, long[] found) {
        for (int i = 0; i < count; i++) {
            found[i] = find(source.keyAt(positions[i]));
        }
        return 0;
    }

    /** The key at a position. */
    Bytes keyAt(long position);

    /** Returns {@link #NONE} if there is no entry. */
    long first();

    /** Returns {@link #NONE} after the last entry. */
    long next(long position);

    /** Visits the position of every key. */
    default void forEach(LongConsumer visitor) {
        for (long position = first(); position != NONE; position = next(position)) {
            visitor.accept(position);
        }
    }

    /**
     * Visits about {@code count} positions, and returns the cursor to go on from. Start at 0, and stop when the result is 0.
     * A key that is present throughout is visited at least once. A packed form visits everything at once.
     */
    default long scan(long cursor, int count, LongConsumer visitor) {
        forEach(visitor);
        return 0;
    }

    /** Returns any position with the same chance. There must be an entry. */
    long random(RandomGenerator random);

    /** Visits {@code count} positions at random. There must be that many to choose from. */
    default void sample(RandomGenerator random, int count, boolean distinct, LongConsumer visitor) {
        long[] positions = new long[size()];
        for (int i = 0; i < positions.length; i++) {
            positions[i] = i == 0 ? first() : next(positions[i - 1]);
        }
        for (int i = 0; i < count; i++) {
            int pick = random.nextInt(distinct ? i : 0, positions.length);
            visitor.accept(positions[pick]);
            if (distinct) {
                positions[pick] = positions[i];
            }
        }
    }

    /** Whether a key can be added without passing what this form holds, or holds at a good speed. */
    boolean hasRoomFor(Bytes key);

    /** Returns whether the key is new. */
    boolean add(Bytes key);

    /** Returns whether the key was there. */
    boolean remove(Bytes key);

    /** An independent copy. */
    BytesSet copy();

    /** The bytes that it takes, in constant time. */
    long memory();
}
