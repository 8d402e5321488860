package dev.mortise.scripting.lua;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.mortise.api.Bytes;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * One interpreter: its code, its calls into Java, and its errors. One thread at a time may use it.
 *
 * <p>Lua raises an error by {@code longjmp}, which must never cross a Java frame. So a Java function only leaves the error on the stack, and
 * makes {@code lua_error} the hook for its own return. To Lua that is the same as if the function had raised it.
 */
public final class Lua extends LuaStack implements AutoCloseable {
    /** The chunk names of users' code start like this, and that of the sandbox is the other. */
    private static final String USER_CHUNK = "user_";

    private static final Pattern SANDBOX_POSITION = Pattern.compile("^sandbox:\\d+: ");
    private static final String ERROR_HANDLER = "error handler";
    private static final int GLOBALS = -10_002;
    private static final int FIRST_UPVALUE = -10_003;
    private static final int ALL_RESULTS = -1;
    private static final int OUT_OF_MEMORY = 4;

    private static final int ON_RETURN = 2;
    private static final int ON_COUNT = 8;
    private static final int INSTRUCTIONS_PER_CHECK = 5000;
    private static final int MAX_LEVELS_SEARCHED = 50;
    private static final int MAX_UNCOUNTED_SOURCE = 128 * 1024;
    private static final long MAX_IDLE_GROWTH = 16 << 20;

    /** Deep in a recursion, calling a finalizer could overflow Lua's stack inside a call from Java. */
    private static final int MAX_DEPTH_WITH_FINALIZER = 100;

    /** Each level takes up to 12 KB of the thread's stack, which C cannot overflow safely. */
    private static final int MAX_NESTING = 24;

    private static final long RAISE = NativeLua.address("lua_error");

    /** It finds its arguments on the stack, and returns how many results it has left on top. */
    @FunctionalInterface
    public interface Function {
        int run() throws IOException;
    }

    private record Named(String name, Function function) {}

    private final List<Named> functions = new ArrayList<>();
    private final long debugRecord = arena.allocate(256, Long.BYTES).address();
    private final long mainThread;
    private final long dispatcher;
    private final long countHook;
    private final int errorHandler;
    private BooleanSupplier mayGoOn = () -> true;
    private boolean interrupted;
    private int nesting;
    private String errorPosition = "";

    public Lua(LongSupplier memoryLimit) {
        super(memoryLimit);
        dispatcher = NativeLua.callback(MethodHandles.lookup(), this, "dispatch", "(J)I", arena);
        countHook = NativeLua.callback(MethodHandles.lookup(), this, "onCount", "(JJ)V", arena);
        mainThread = state;
        for (String library : List.of("base", "table", "string", "math", "os")) {
            LuaApi.pushClosure(state, NativeLua.address("luaopen_" + library), 0);
            LuaApi.pcall(state, 0, 0, 0);
        }
        push(ERROR_HANDLER, () -> {
            errorPosition = userPosition();
            return 1;
        });
        errorHandler = keep();
        push("finalizer", heap::afterCollection);
        heap.startWatching();
    }

    public long usedBytes() {
        return heap.used();
    }

    public void push(String name, Function function) {
        push(functions.size());
        functions.add(new Named(name, function));
        LuaApi.pushClosure(state, dispatcher, 1);
    }

    /** Adds a function to the table on top of the stack. */
    public void define(String name, Function function) {
        push(name, function);
        setField(-2, name);
    }

    /** Pops the table in which all code that is compiled from now on finds its globals. */
    public void setGlobals() {
        LuaApi.replace(state, GLOBALS);
    }

    /** Pushes the function of some source text, or else returns the error. */
    public @Nullable String compile(Bytes source, String chunkName) {
        try (Arena temporary = Arena.ofConfined()) {
            // A leading blank keeps it from being taken for bytecode, which Lua does not check.
            MemorySegment text = temporary.allocate(source.length() + 1L).fill((byte) ' ');
            MemorySegment.copy(source.array(), source.offset(), text, JAVA_BYTE, 1, source.length());
            long name = temporary.allocateFrom("@" + chunkName).address();
            if (source.length() > MAX_UNCOUNTED_SOURCE) {
                heap.startCounting();
            }
            heap.mayRefuse = true;
            int status = LuaApi.loadBuffer(state, text.address(), text.byteSize(), name);
            heap.mayRefuse = false;
            String error = status == 0 ? null : text(-1).toString();
            pop(status == 0 ? 0 : 1);
            return error;
        }
    }

    /**
     * Calls the function below its arguments, and leaves its results or its error in their place. Returns whether it succeeded.
     *
     * @param check runs now and then, and interrupts the code by returning false
     */
    public boolean call(int arguments, int results, BooleanSupplier check) {
        int function = top() - arguments;
        long usedBefore = heap.isCounting() ? heap.used() : -1;
        armHook();
        mayGoOn = check;
        interrupted = false;
        errorPosition = "";
        pushKept(errorHandler);
        LuaApi.insert(state, function);
        int status = run(arguments, results, function);
        if (status != 0) {
            armHook();
        }
        if (heap.isCounting()
                && (usedBefore < 0
                        || status == OUT_OF_MEMORY
                        || heap.isOverLimit()
                        || Math.abs(heap.used() - usedBefore) > MAX_IDLE_GROWTH
                        || heap.isSmall())) {
            heap.collectAndRelax();
        }
        return status == 0 && !interrupted;
    }

    private int run(int arguments, int results, int handler) {
        heap.mayRefuse = true;
        int status = LuaApi.pcall(state, arguments, results, handler);
        heap.mayRefuse = false;
        return status;
    }

    /** Whether the last call was ended by its check. Its error is then any value. */
    public boolean wasInterrupted() {
        return interrupted;
    }

    /** Where in the user's code the last call failed, such as {@code user_script:3}, or empty. */
    public String errorPosition() {
        return errorPosition;
    }

    /** The text of an error, with the user's position in place of one inside the sandbox. */
    public String errorText(int index) {
        return SANDBOX_POSITION
                .matcher(text(index).toString())
                .replaceFirst(errorPosition.isEmpty() ? "" : errorPosition + ": ");
    }

    /** From inside a Java function, calls its first argument with the others, and leaves all results or the error. */
    public boolean callFirstArgument() {
        if (nesting == MAX_NESTING) {
            throw new LuaError("C stack overflow");
        }
        nesting++;
        int status = run(top() - 1, ALL_RESULTS, 0);
        nesting--;
        reserve(4);
        if (status != 0 && !interrupted) {
            armHook();
            check(); // Arming has restarted the count, so a loop of errors would never reach it.
        }
        if (interrupted) {
            throw new LuaError("interrupted");
        }
        if (status == OUT_OF_MEMORY) {
            heap.collect();
        }
        if (status != 0
                && type(-1) == LuaType.STRING
                && SANDBOX_POSITION.matcher(string(-1).toString()).find()) {
            errorPosition = userPosition(); // That of the catching call, which is the nearest one left.
            push(errorText(-1));
            LuaApi.replace(state, -2);
        }
        return status == 0;
    }

    /** Moves the top value to an index. */
    public void insert(int index) {
        LuaApi.insert(state, index);
    }

    private void armHook() {
        LuaApi.setHook(state, countHook, ON_COUNT, INSTRUCTIONS_PER_CHECK);
    }

    void onCount(long thread, long event) {
        long outer = state;
        boolean mayRefuse = heap.mayRefuse;
        state = thread;
        heap.mayRefuse = false;
        try {
            heap.startCounting();
            heap.collectIfNearLimit();
            check();
        } catch (Throwable e) {
            LoggerFactory.getLogger(Lua.class).error("A script is ended, as its supervision failed", e);
            interrupt();
        } finally {
            state = outer;
            heap.mayRefuse = mayRefuse;
        }
    }

    private void check() {
        if (interrupted || !mayGoOn.getAsBoolean()) {
            interrupt();
        }
    }

    /** From here on each instruction raises an error, so catching one does not help. */
    private void interrupt() {
        interrupted = true;
        LuaApi.setHook(state, RAISE, ON_COUNT, 1);
        LuaApi.setHook(mainThread, RAISE, ON_COUNT, 1);
    }

    int dispatch(long thread) {
        long outer = state;
        String outerName = running;
        boolean mayRefuse = heap.mayRefuse;
        state = thread;
        heap.mayRefuse = false;
        try {
            if (!heap.isCounting()
                    && (thread != mainThread || LuaApi.getStack(thread, MAX_DEPTH_WITH_FINALIZER, debugRecord) != 0)) {
                heap.startCounting();
            }
            Named named = functions.get((int) number(FIRST_UPVALUE));
            running = named.name;
            int results = named.function.run();
            if (heap.isOverLimit() && results > 0 && !named.name.equals(ERROR_HANDLER)) {
                throw new LuaError("not enough memory");
            }
            return results;
        } catch (Throwable failure) {
            return raise(failure);
        } finally {
            state = outer;
            running = outerName;
            heap.mayRefuse = mayRefuse;
        }
    }

    private int raise(Throwable failure) {
        if (!(failure instanceof LuaError error && error.isOnStack())) {
            setTop(0);
            String position = position(1);
            push(position
                    + (position.isEmpty() ? "" : " ")
                    + (failure instanceof LuaError ? failure.getMessage() : failure));
        }
        LuaApi.setHook(state, RAISE, ON_RETURN | (interrupted ? ON_COUNT : 0), 1);
        return 1;
    }

    private String position(int level) {
        LuaApi.where(state, level);
        String position = string(-1).toString().strip();
        pop(1);
        return position;
    }

    private String userPosition() {
        for (int level = 1; level < MAX_LEVELS_SEARCHED; level++) {
            String position = position(level);
            if (position.startsWith(USER_CHUNK)) {
                return position.substring(0, position.length() - 1);
            }
        }
        return "";
    }

    @Override
    public void close() {
        heap.startCounting();
        LuaApi.close(mainThread);
        arena.close();
    }
}
