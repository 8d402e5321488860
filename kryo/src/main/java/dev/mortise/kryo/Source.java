package dev.mortise.kryo;

import com.esotericsoftware.kryo.io.Input;
import dev.mortise.api.MalformedDataException;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The bytes of one saved value. No length in them allocates more than they justify. */
final class Source extends Input {
    /** What the constructor has put into the field that is being read. */
    @Nullable
    Object initial;

    /** Those of such objects that have been filled again. */
    final Set<Object> refilled = Collections.newSetFromMap(new IdentityHashMap<>(1));

    Source(byte[] bytes) {
        super(bytes);
        setMaxArraySize(bytes.length);
    }

    /** Of things that take at least a byte each. */
    int readCount() {
        int count = readVarInt(true);
        if (count < 0 || count > limit() - position()) {
            throw new MalformedDataException("a length is " + Integer.toUnsignedString(count) + ", with "
                    + (limit() - position()) + " bytes left");
        }
        return count;
    }
}
