package dev.mortise.replication;

import dev.mortise.api.Bytes;
import java.security.SecureRandom;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * Names the data's past: an id and a count of the bytes of changes under it. Two servers that agree on both have the same data. A server
 * that has been promoted also answers to its old id, up to the offset of that moment.
 */
final class History {
    static final String NO_ID = "0".repeat(40);

    private @Nullable String id;
    private String oldId = NO_ID;
    private long oldIdEnd = -1;

    static String randomId() {
        byte[] bytes = new byte[20];
        new SecureRandom().nextBytes(bytes);
        return HexFormat.of().formatHex(bytes);
    }

    /** The first is drawn late, as setting up the generator would slow every start. */
    String id() {
        if (id == null) {
            id = randomId();
        }
        return id;
    }

    String oldId() {
        return oldId;
    }

    /** The last offset under the old id, or -1. */
    long oldIdEnd() {
        return oldIdEnd;
    }

    /** For data that owes nothing to the past so far. */
    void restart(String newId) {
        id = newId;
        oldId = NO_ID;
        oldIdEnd = -1;
    }

    void continueAs(String newId, long offset) {
        oldId = id();
        oldIdEnd = offset;
        id = newId;
    }

    boolean includes(Bytes otherId, long offset) {
        return otherId.is(id()) || (otherId.is(oldId) && offset <= oldIdEnd);
    }
}
