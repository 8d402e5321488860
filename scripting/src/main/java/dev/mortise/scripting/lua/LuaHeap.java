package dev.mortise.scripting.lua;

import java.lang.invoke.MethodHandles;
import java.util.function.LongSupplier;

/**
 * Holds one interpreter to a limit of memory. It lets Lua code fail there, but never a call from Java, which Lua's error would jump over.
 *
 * <p>Only an allocator of our own can refuse, and calling it would cost a short script a quarter of its time. So Lua's own serves until
 * the heap is large or the script long. A sentinel object, which every collection finalizes, shows when the heap has grown.
 */
final class LuaHeap {
    /** One concatenation can make a few hundred times this before anything notices. */
    private static final long MAX_UNWATCHED_BYTES = 2 << 20;

    private static final int COLLECT = 2;
    private static final int COUNT_KILOBYTES = 3;
    private static final int COUNT_REST = 4;
    private static final int SET_STEP = 7;

    private final LuaStack lua;
    private final LongSupplier limit;
    private final long plainAllocator;
    private final long countingAllocator;
    private int sentinelMetatable;
    private int finalizer;
    private int finalizerName;
    private boolean counting;
    private long counted;
    private long liveBytes;

    /** Whether Lua code is running, and not Java code. */
    boolean mayRefuse;

    LuaHeap(LuaStack lua, LongSupplier limit) {
        this.lua = lua;
        this.limit = limit;
        plainAllocator = LuaApi.getAllocator(lua.state, 0);
        countingAllocator = NativeLua.callback(MethodHandles.lookup(), this, "resize", "(JJJJ)J", lua.arena);
    }

    /** Pops the function that calls {@link #afterCollection}. */
    void startWatching() {
        finalizer = lua.keep();
        lua.push("__gc");
        finalizerName = lua.keep();
        lua.pushTable(0, 1);
        sentinelMetatable = lua.keep();
        LuaApi.gc(lua.state, SET_STEP, 0); // A collection in steps could fall far behind a string that doubles.
        setFinalizing(true);
        addSentinel();
    }

    long used() {
        return counting
                ? counted
                : 1024L * LuaApi.gc(lua.state, COUNT_KILOBYTES, 0) + LuaApi.gc(lua.state, COUNT_REST, 0);
    }

    boolean isCounting() {
        return counting;
    }

    boolean isOverLimit() {
        return counting && counted > limit.getAsLong();
    }

    boolean isSmall() {
        return used() <= MAX_UNWATCHED_BYTES;
    }

    int afterCollection() {
        if (!isSmall()) {
            startCounting();
        } else if (!counting) {
            addSentinel();
        }
        return 0;
    }

    /** From here on no call from Java runs the finalizer. */
    void startCounting() {
        if (!counting) {
            counted = used();
            counting = true;
            LuaApi.setAllocator(lua.state, countingAllocator, 0);
            setFinalizing(false);
        }
    }

    /** Call it between scripts. */
    void collectAndRelax() {
        collect();
        if (counting && isSmall()) {
            counting = false;
            LuaApi.setAllocator(lua.state, plainAllocator, 0);
            setFinalizing(true);
            addSentinel();
        }
    }

    /** Lua waits until its heap has doubled, and does not collect when it is refused. */
    void collectIfNearLimit() {
        if (counted - liveBytes > (limit.getAsLong() - liveBytes) / 2) {
            collect();
        }
    }

    void collect() {
        LuaApi.gc(lua.state, COLLECT, 0);
        liveBytes = used();
    }

    private void setFinalizing(boolean finalizing) {
        LuaApi.checkStack(lua.state, 3);
        lua.pushKept(sentinelMetatable);
        lua.pushKept(finalizerName);
        if (finalizing) {
            lua.pushKept(finalizer);
        } else {
            lua.pushNil();
        }
        lua.setPair(-3);
        lua.pop(1);
    }

    private void addSentinel() {
        LuaApi.newUserdata(lua.state, 0);
        lua.pushKept(sentinelMetatable);
        lua.setMetatable(-2);
        lua.pop(1);
    }

    long resize(long data, long block, long oldSize, long newSize) {
        if (newSize == 0) {
            LuaApi.free(block);
            counted -= oldSize;
            return 0;
        }
        if (mayRefuse && newSize > oldSize && (newSize < 0 || newSize - oldSize > limit.getAsLong() - counted)) {
            return 0;
        }
        long resized = LuaApi.realloc(block, newSize);
        counted += resized == 0 ? 0 : newSize - oldSize;
        return resized;
    }
}
