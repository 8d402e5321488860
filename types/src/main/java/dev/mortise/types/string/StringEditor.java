package dev.mortise.types.string;

import dev.mortise.api.Bytes;
import dev.mortise.api.Call;
import dev.mortise.api.Keys;
import org.jspecify.annotations.Nullable;

/**
 * The string at a key, for one command that may or may not change it. The key is opened for writing only at the first
 * change, so a command that makes none is not logged, and copies no value that a snapshot shares.
 */
public final class StringEditor {
    private final Keys keys;
    private final Bytes key;
    private @Nullable StringValue value;
    private boolean open;

    /** Looks the key up, and ends the command with {@code WRONGTYPE} if it holds something else. */
    public StringEditor(Call call, Bytes key) {
        this.keys = call.keys();
        this.key = key;
        this.value = keys.read(key, StringModule.TYPE);
    }

    public boolean exists() {
        return value != null;
    }

    /** A view that is valid until the next change. That of an absent key is empty. */
    public Bytes bytes() {
        return value == null ? Bytes.EMPTY : value.bytes();
    }

    public int length() {
        return value == null ? 0 : value.length();
    }

    /** As {@link StringValue#resize}. */
    public byte[] resize(int newLength) {
        return open().resize(newLength);
    }

    /** Returns the array at whose start the string lies, to be changed in place. */
    public byte[] edit() {
        return resize(length());
    }

    /** As {@link StringValue#note}. */
    public StringValue.@Nullable Note note() {
        return value == null ? null : value.note();
    }

    public boolean isChanged() {
        return open;
    }

    /** Returns the value for a change, and creates an absent key. */
    public StringValue open() {
        if (value == null || !open) {
            value = keys.writeOrCreate(key, StringModule.TYPE);
            open = true;
        }
        return value;
    }
}
