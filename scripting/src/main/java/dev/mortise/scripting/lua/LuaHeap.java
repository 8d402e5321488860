package dev.mortise.scripting.lua;

import java.lang.foreign.Arena;
import java.util.function.LongSupplier;
import java.lang.invoke.MethodHandles;

/** The allocator of one interpreter. It lets Lua code fail at a limit, but never a call from Java, which Lua's error would jump over. */
final class LuaHeap {
    private final LongSupplier limit;
    private long used;

    /** Whether Lua code is running, and not Java code. */
    boolean mayRefuse;

    LuaHeap(LongSupplier limit) {
        this.limit = limit;
    }

    long used() {
        return used;
    }

    boolean isOverLimit() {
        return used > limit.getAsLong();
    }

    long allocator(Arena arena) {
        return NativeLua.callback(MethodHandles.lookup(), this, "resize", "(JJJJ)J", arena);
    }

    long resize(long data, long block, long oldSize, long newSize) {
        if (newSize == 0) {
            LuaApi.free(block);
            used -= oldSize;
            return 0;
        }
        if (mayRefuse && newSize > oldSize && (newSize < 0 || newSize - oldSize > limit.getAsLong() - used)) {
            return 0;
        }
        long resized = LuaApi.realloc(block, newSize);
        used += resized == 0 ? 0 : newSize - oldSize;
        return resized;
    }
}
