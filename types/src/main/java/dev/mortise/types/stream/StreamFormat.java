package dev.mortise.types.stream;

import dev.mortise.api.Bytes;
import dev.mortise.api.MalformedDataException;
import java.nio.ByteBuffer;

/** What saving and loading share of Redis's layout of a stream. */
final class StreamFormat {
    // The RDB type bytes. Each layout extends the one before.
    static final int FIRST = 15;
    static final int WITH_COUNTERS = 19;
    /** The one that is written, unless a stream needs the last. */
    static final int WITH_ACTIVE_TIME = 21;

    static final int WITH_PRODUCERS = 26;
    static final int WITH_RELEASED_ENTRIES = 27;

    // The flags of an entry in a node's listpack.
    static final int DELETED = 1;
    static final int SHARES_NAMES = 2;

    static final int ID_LENGTH = 16;

    private StreamFormat() {}

    /** The number that ends an entry: how many elements of the listpack it had before that. */
    static long elementCount(long fieldCount, boolean sharesNames) {
        return sharesNames ? 3 + fieldCount : 4 + 2 * fieldCount;
    }

    static Bytes pack(StreamId id) {
        return Bytes.wrap(ByteBuffer.allocate(ID_LENGTH)
                .putLong(id.millis())
                .putLong(id.sequence())
                .array());
    }

    static StreamId unpack(byte[] bytes) {
        check(bytes.length == ID_LENGTH, "a node's key is not an ID");
        ByteBuffer in = ByteBuffer.wrap(bytes);
        return new StreamId(in.getLong(), in.getLong());
    }

    static void check(boolean holds, String problem) {
        if (!holds) {
            throw new MalformedDataException(problem);
        }
    }
}
