package dev.mortise.scripting.lua;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.mortise.api.Bytes;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.function.IntConsumer;
import java.util.function.LongSupplier;

/** The values of the running Lua function, by their indexes. No method runs Lua code, so tables are read and written raw. */
public class LuaStack {
    /** The most that Java copies out of Lua or builds for it at a time. Values may refer to each other, and so unfold without end. */
    private static final int MAX_COPIED_BYTES =
            (int) Math.min(1 << 30, Runtime.getRuntime().maxMemory() / 16);

    /** How deep Java follows tables inside tables. With calls nested as deep as they may, it must fit a thread's stack of 1 MB. */
    public static final int MAX_DEPTH = 200;

    static final int REGISTRY = -10_000;

    private static final int SCRATCH_SIZE = 128 * 1024;

    final LuaHeap heap;
    final Arena arena = Arena.ofShared();

    /** The main thread, or the coroutine that is running. */
    long state = LuaApi.newState();

    /** The name of the Java function that is running, for its errors. */
    String running = "?";

    private final long scratch = arena.allocate(SCRATCH_SIZE, Long.BYTES).address();

    LuaStack(LongSupplier memoryLimit) {
        heap = new LuaHeap(this, memoryLimit);
    }

    public int top() {
        return LuaApi.getTop(state);
    }

    public void setTop(int index) {
        LuaApi.setTop(state, index);
    }

    public void pop(int count) {
        LuaApi.setTop(state, -count - 1);
    }

    /** Makes room for more values than the twenty that a function starts with. */
    public void reserve(int slots) {
        if (LuaApi.checkStack(state, slots) == 0) {
            throw new LuaError("stack overflow");
        }
    }

    public LuaType type(int index) {
        return LuaType.of(LuaApi.type(state, index));
    }

    public double number(int index) {
        return LuaApi.toNumber(state, index);
    }

    public boolean isTrue(int index) {
        return LuaApi.toBoolean(state, index) != 0;
    }

    /** Copies a string. */
    public Bytes string(int index) {
        return copy(LuaApi.stringAt(state, index, scratch));
    }

    /** Copies a string, or a number, which is turned into one in its place. Anything else is empty. */
    public Bytes text(int index) {
        return copy(LuaApi.numberToString(state, index, scratch));
    }

    private Bytes copy(long address) {
        long length = NativeLua.MEMORY.get(JAVA_LONG, scratch);
        byte[] bytes = new byte[checkCopied(length)];
        MemorySegment.copy(NativeLua.MEMORY, JAVA_BYTE, address, bytes, 0, bytes.length);
        return Bytes.wrap(bytes);
    }

    public static int checkCopied(long bytes) {
        if (bytes > MAX_COPIED_BYTES) {
            throw new LuaError("a value of more than " + (MAX_COPIED_BYTES >> 20) + " MB cannot leave Lua");
        }
        return (int) bytes;
    }

    public void pushNil() {
        LuaApi.pushNil(state);
    }

    /** Pushes the null pointer, which stands for nil inside a table. */
    public void pushNull() {
        LuaApi.pushPointer(state, 0);
    }

    public void push(boolean value) {
        LuaApi.pushBoolean(state, value ? 1 : 0);
    }

    public void push(double value) {
        LuaApi.pushNumber(state, value);
    }

    public void push(String text) {
        push(Bytes.of(text));
    }

    public void push(Bytes bytes) {
        if (bytes.length() <= SCRATCH_SIZE) {
            pushThrough(scratch, bytes);
            return;
        }
        heap.startCounting();
        try (Arena temporary = Arena.ofConfined()) {
            pushThrough(temporary.allocate(bytes.length()).address(), bytes);
        }
    }

    private void pushThrough(long address, Bytes bytes) {
        MemorySegment.copy(bytes.array(), bytes.offset(), NativeLua.MEMORY, JAVA_BYTE, address, bytes.length());
        LuaApi.pushString(state, address, bytes.length());
    }

    public void pushCopy(int index) {
        LuaApi.pushValue(state, index);
    }

    public void pushTable(int elements, int fields) {
        LuaApi.createTable(state, elements, fields);
    }

    /** Pushes a table with one field, whose value is on top of the stack and is taken off. */
    public void wrap(String field) {
        pushTable(0, 1);
        push(field);
        pushCopy(-3);
        LuaApi.rawSet(state, -3);
        LuaApi.replace(state, -2);
    }

    /** Throws if Lua has taken more memory than it may. A function that builds much calls it as it goes. */
    public void checkMemory() {
        if (heap.isOverLimit()) {
            throw new LuaError("not enough memory");
        }
    }

    /** Pushes an element of a table, and returns its type. */
    public LuaType get(int table, int key) {
        LuaApi.rawGetIndex(state, table, key);
        return type(-1);
    }

    /** Pushes a field of a table, whose index must be positive, and returns its type. */
    public LuaType get(int table, String field) {
        push(field);
        LuaApi.rawGet(state, table);
        return type(-1);
    }

    /** Pops a value into a table. */
    public void set(int table, int key) {
        LuaApi.rawSetIndex(state, table, key);
    }

    /** Pops a value into a table. */
    public void setField(int table, String field) {
        push(field);
        LuaApi.insert(state, -2);
        LuaApi.rawSet(state, table < 0 ? table - 1 : table);
    }

    /** Pops a value and the key below it into a table. */
    public void setPair(int table) {
        LuaType keyType = type(-2);
        if (keyType == LuaType.NIL || (keyType == LuaType.NUMBER && Double.isNaN(number(-2)))) {
            throw new LuaError("table index is " + (keyType == LuaType.NIL ? "nil" : "NaN"));
        }
        LuaApi.rawSet(state, table);
    }

    /** Visits the pairs of a table whose index is positive, and counts them. The visitor gets the key's index, and finds the value after it. */
    public int forEach(int table, IntConsumer visitor) {
        int key = top() + 1;
        int count = 0;
        for (pushNil(); LuaApi.next(state, table) != 0; count++) {
            visitor.accept(key);
            setTop(key);
        }
        return count;
    }

    /** Pushes a table's metatable, if it has one. */
    public boolean pushMetatable(int table) {
        return LuaApi.getMetatable(state, table) != 0;
    }

    /** Pops a metatable. */
    public void setMetatable(int table) {
        LuaApi.setMetatable(state, table);
    }

    /** Pops a value, and returns a number by which it can be pushed again until it is released. */
    public int keep() {
        return LuaApi.ref(state, REGISTRY);
    }

    public void pushKept(int reference) {
        LuaApi.rawGetIndex(state, REGISTRY, reference);
    }

    public void release(int reference) {
        LuaApi.unref(state, REGISTRY, reference);
    }

    public double numberArgument(int index) {
        double number = number(index);
        if (number == 0 && LuaApi.isNumber(state, index) == 0) {
            throw badArgument(index, "number expected, got " + type(index));
        }
        return number;
    }

    public double numberArgument(int index, double absent) {
        return type(index).isAbsent() ? absent : numberArgument(index);
    }

    public Bytes textArgument(int index) {
        if (!type(index).isText()) {
            throw badArgument(index, "string expected, got " + type(index));
        }
        return text(index);
    }

    public LuaError badArgument(int index, String problem) {
        return new LuaError("bad argument #" + index + " to '" + running + "' (" + problem + ")");
    }
}
