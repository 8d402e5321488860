package dev.mortise.scripting;

import static java.util.Objects.requireNonNull;

import dev.mortise.api.Bytes;
import dev.mortise.api.FunctionLibrary;
import dev.mortise.api.MalformedDataException;
import dev.mortise.scripting.lua.Lua;
import dev.mortise.scripting.lua.LuaError;
import dev.mortise.scripting.lua.LuaType;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** {@code redis.register_function}, which collects the functions of the library that is loading. */
final class Registrar {

    private static final List<String> NAMED_ARGUMENTS = List.of("function_name", "callback", "description", "flags");

    private final Lua lua;
    private @Nullable List<Compiled> registered;

    Registrar(Lua lua) {
        this.lua = lua;
    }

    /** Null ends the load. */
    void collectInto(@Nullable List<Compiled> functions) {
        registered = functions;
    }

    int register() {
        try {
            add();
            return 0;
        } catch (MalformedDataException e) {
            lua.setTop(0);
            lua.push("ERR " + e.getMessage());
            lua.wrap("err");
            throw LuaError.onStack();
        }
    }

    private void add() {
        check(registered != null, "%s can only be called on FUNCTION LOAD command");
        check(lua.top() == 1 || lua.top() == 2, "wrong number of arguments to %s");
        if (lua.top() == 1) {
            unfoldNamedArguments();
        } else {
            check(lua.type(1).isText(), "first argument to %s must be a string");
            check(lua.type(2) == LuaType.FUNCTION, "second argument to %s must be a function");
            lua.setTop(4);
        }
        int first = lua.top() - 3;
        String name = lua.text(first).toString();
        List<Compiled> functions = requireNonNull(registered);
        FunctionLibrary.checkName(name);
        check(
                functions.stream().noneMatch(other -> other.name().equalsIgnoreCase(name)),
                "Function already exists in the library");
        Bytes description = lua.type(first + 2).isAbsent() ? null : lua.text(first + 2);
        List<String> flags = readFlags(first + 3);
        lua.pushCopy(first + 1);
        functions.add(new Compiled(name, lua.keep(), flags, description));
    }

    /** Pushes the four in their order. */
    private void unfoldNamedArguments() {
        check(
                lua.type(1) == LuaType.TABLE,
                "calling %s with a single argument is only applicable to Lua table (representing named arguments).");
        lua.forEach(
                1,
                key -> check(
                        lua.type(key) == LuaType.STRING
                                && NAMED_ARGUMENTS.contains(lua.string(key).toString()),
                        "unknown argument given to %s"));
        List<LuaType> types =
                NAMED_ARGUMENTS.stream().map(name -> lua.get(1, name)).toList();
        check(!types.get(0).isAbsent(), "%s must get a function name argument");
        check(types.get(0).isText(), "function_name argument given to %s must be a string");
        check(!types.get(1).isAbsent(), "%s must get a callback argument");
        check(types.get(1) == LuaType.FUNCTION, "callback argument given to %s must be a function");
        check(types.get(2).isAbsent() || types.get(2).isText(), "description argument given to %s must be a string");
        check(
                types.get(3).isAbsent() || types.get(3) == LuaType.TABLE,
                "flags argument to %s must be a table representing function flags");
    }

    private List<String> readFlags(int table) {
        Set<String> given = new HashSet<>();
        if (lua.type(table) == LuaType.TABLE) {
            lua.forEach(table, key -> given.add(lua.text(key + 1).toString().toLowerCase(Locale.ROOT)));
        }
        check(Compiled.KNOWN_FLAGS.containsAll(given), "unknown flag given");
        return Compiled.KNOWN_FLAGS.stream().filter(given::contains).toList();
    }

    private static void check(boolean condition, String error) {
        if (!condition) {
            throw new MalformedDataException(error.replace("%s", "redis.register_function"));
        }
    }
}
