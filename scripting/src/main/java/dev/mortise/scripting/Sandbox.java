package dev.mortise.scripting;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.mortise.api.Arguments;
import dev.mortise.api.Bytes;
import dev.mortise.scripting.libraries.Bit;
import dev.mortise.scripting.libraries.Json;
import dev.mortise.scripting.libraries.MsgPack;
import dev.mortise.scripting.libraries.RandomNumbers;
import dev.mortise.scripting.libraries.Struct;
import dev.mortise.scripting.lua.Lua;
import dev.mortise.scripting.lua.LuaError;
import dev.mortise.scripting.lua.LuaType;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** An interpreter with the globals that scripts get, which {@code sandbox.lua} puts together. */
final class Sandbox {
    final Lua lua;
    final RedisLibrary redis;
    final Registrar registrar;

    private final Json json;
    private final RandomNumbers random;

    // References to what sandbox.lua returns, and to the names of the two globals of EVAL.
    private final int lookup;
    private final int globalsWhileLoading;
    private final int globals;
    private final int keysName;
    private final int argumentsName;

    Sandbox(Lua lua) {
        this.lua = lua;
        redis = new RedisLibrary(lua);
        registrar = new Registrar(lua);
        json = new Json(lua);
        random = new RandomNumbers(lua);
        String error = lua.compile(source(), "sandbox");
        pushAdditions();
        lua.push("protect", () -> protect(false));
        lua.push("gsub", this::callNested);
        if (error != null || !lua.call(3, 4, () -> true)) {
            throw new IllegalStateException("the sandbox is faulty: " + requireNonNullElse(error, lua.text(-1)));
        }
        lookup = lua.keep();
        globalsWhileLoading = lua.keep();
        globals = lua.keep();
        lua.setGlobals();
        lua.push("KEYS");
        keysName = lua.keep();
        lua.push("ARGV");
        argumentsName = lua.keep();
        lua.setTop(0);
    }

    private static Bytes source() {
        try (InputStream in = requireNonNull(Sandbox.class.getResourceAsStream("sandbox.lua"))) {
            return Bytes.wrap(in.readAllBytes());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void pushAdditions() {
        lua.pushTable(0, 8);
        redis.push();
        lua.setField(-2, "redis");
        json.push();
        lua.setField(-2, "cjson");
        MsgPack.push(lua);
        lua.setField(-2, "cmsgpack");
        Struct.push(lua);
        lua.setField(-2, "struct");
        Bit.push(lua);
        lua.setField(-2, "bit");
        lua.pushTable(0, 2);
        random.define();
        lua.setField(-2, "math");
        lua.define("pcall", () -> protect(true));
        lua.define("register_function", registrar::register);
    }

    /** As in Redis, {@code pcall} gives the text of an error reply, and not its table. */
    private int protect(boolean unwrapsReplies) {
        if (lua.top() == 0) {
            throw lua.badArgument(1, "value expected");
        }
        boolean succeeded = lua.callFirstArgument();
        if (!succeeded && unwrapsReplies && lua.type(1) == LuaType.TABLE) {
            if (lua.get(1, "err").isText()) {
                lua.insert(1);
            }
            lua.setTop(1);
        }
        lua.push(succeeded);
        lua.insert(1);
        return lua.top();
    }

    /** Calls a function through Java, which counts how deep that goes. */
    private int callNested() {
        if (!lua.callFirstArgument()) {
            throw LuaError.onStack();
        }
        return lua.top();
    }

    /** Pushes the keys and the other arguments as two tables, or else makes them the globals {@code KEYS} and {@code ARGV}. */
    void passArguments(Arguments args, int keyCount, boolean asGlobals) {
        if (asGlobals) {
            lua.pushKept(globals);
            lua.pushKept(keysName);
            pushWords(args, keyCount);
            lua.setPair(-3);
            lua.pushKept(argumentsName);
            pushWords(args, args.remaining());
            lua.setPair(-3);
            lua.pop(1);
        } else {
            pushWords(args, keyCount);
            pushWords(args, args.remaining());
        }
    }

    private void pushWords(Arguments args, int count) {
        lua.pushTable(count, 0);
        for (int key = 1; key <= count; key++) {
            lua.push(args.next());
            lua.set(-2, key);
        }
    }

    /** Switches between the globals of a library that is loading and the usual ones. */
    void setLoading(boolean loading) {
        lua.pushKept(lookup);
        lua.pushKept(loading ? globalsWhileLoading : globals);
        lua.setField(-2, "__index");
        lua.pop(1);
    }

    /** The reply for the error on top of the stack. */
    String errorReply() {
        int error = lua.top();
        return switch (lua.type(error)) {
            case TABLE -> lua.get(error, "err").isText() ? lua.text(-1).toString() : "ERR unknown error";
            case STRING, NUMBER -> "ERR " + lua.errorText(error);
            case BOOLEAN -> "ERR " + lua.isTrue(error);
            default -> "ERR " + lua.type(error);
        };
    }

    /** Leaves nothing of a script for the next. */
    void reset() {
        lua.setTop(0);
        json.reset();
        random.reset();
        redis.serve(null);
    }
}
