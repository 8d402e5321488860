package dev.mortise.scripting;

import static java.util.Objects.requireNonNull;

import dev.mortise.api.Bytes;
import dev.mortise.api.CommandException;
import dev.mortise.api.Reply;
import dev.mortise.api.Script;
import dev.mortise.scripting.lua.Lua;
import dev.mortise.scripting.lua.LuaStack;
import dev.mortise.scripting.lua.LuaType;
import java.util.AbstractMap;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Converts between replies and Lua's values, by Redis's rules. */
final class LuaValues {

    private final Lua lua;

    LuaValues(Lua lua) {
        this.lua = lua;
    }

    /** Pushes a reply that {@link Script#invoke} has returned. */
    void push(@Nullable Object reply, int protocol) {
        switch (reply) {
            case null -> {
                if (protocol == 2) {
                    lua.push(false);
                } else {
                    lua.pushNil();
                }
            }
            case Bytes bytes -> lua.push(bytes);
            case Long number -> lua.push(number.doubleValue());
            case Boolean flag -> lua.push(flag.booleanValue());
            case String status -> {
                lua.push(status);
                lua.wrap("ok");
            }
            case List<?> list -> pushList(list, protocol);
            case Double number -> {
                lua.push(number.doubleValue());
                lua.wrap("double");
            }
            case Set<?> set ->
                pushPairs(
                        "set",
                        set.stream()
                                .map(member -> new AbstractMap.SimpleEntry<>(member, true))
                                .toList(),
                        protocol);
            case Map<?, ?> map -> pushPairs("map", map.entrySet(), protocol);
            default -> {
                lua.push(requireNonNull(((CommandException) reply).getMessage()));
                lua.wrap("err");
            }
        }
    }

    private void pushList(List<?> list, int protocol) {
        lua.reserve(5);
        lua.pushTable(list.size(), 0);
        for (int i = 0; i < list.size(); i++) {
            push(list.get(i), protocol);
            lua.set(-2, i + 1);
        }
    }

    private void pushPairs(String kind, Collection<? extends Map.Entry<?, ?>> pairs, int protocol) {
        lua.reserve(6);
        lua.pushTable(0, pairs.size());
        for (Map.Entry<?, ?> pair : pairs) {
            push(pair.getKey(), protocol);
            push(pair.getValue(), protocol);
            lua.setPair(-3);
        }
        lua.wrap(kind);
    }

    /** The text of the error reply that a value is, if it is one. */
    @Nullable
    String errorAt(int index) {
        return lua.type(index) == LuaType.TABLE ? textField(index, "err") : null;
    }

    private @Nullable String textField(int table, String field) {
        String text = lua.get(table, field) == LuaType.STRING ? lua.string(-1).toString() : null;
        lua.pop(1);
        return text;
    }

    /** {@code protocol} is the one that the script has chosen, and not the client. */
    void write(int index, Reply reply, int protocol, int depth) {
        switch (lua.type(index)) {
            case STRING -> reply.bulk(lua.string(index));
            case NUMBER -> {
                double number = lua.number(index);
                reply.integer(Math.abs(number) < 0x1p63 ? (long) number : Long.MIN_VALUE);
            }
            case BOOLEAN -> {
                if (protocol == 3) {
                    reply.bool(lua.isTrue(index));
                } else if (lua.isTrue(index)) {
                    reply.integer(1);
                } else {
                    reply.nil();
                }
            }
            case TABLE -> {
                if (depth == LuaStack.MAX_DEPTH) {
                    reply.error("ERR reached lua stack limit");
                } else {
                    int top = lua.top();
                    lua.reserve(6);
                    writeTable(index, reply, protocol, depth + 1);
                    lua.setTop(top);
                }
            }
            default -> reply.nil();
        }
    }

    private void writeTable(int table, Reply reply, int protocol, int depth) {
        if (writeSpecial(table, reply, protocol, depth)) {
            return;
        }
        int length = 0;
        for (; lua.get(table, length + 1) != LuaType.NIL; length++) {
            lua.pop(1);
        }
        reply.array(length);
        for (int key = 1; key <= length; key++) {
            lua.get(table, key);
            write(lua.top(), reply, protocol, depth);
            lua.pop(1);
        }
    }

    /** Writes a table that stands for another type than an array, if it does. */
    private boolean writeSpecial(int table, Reply reply, int protocol, int depth) {
        if (has(table, "err", LuaType.STRING)) {
            reply.error(lua.string(-1).toString());
        } else if (has(table, "ok", LuaType.STRING)) {
            reply.status(lua.string(-1).toString());
        } else if (has(table, "double", LuaType.NUMBER)) {
            reply.decimal(lua.number(-1));
        } else if (has(table, "big_number", LuaType.STRING)) {
            reply.bigNumber(lua.string(-1).toString().replace('\r', ' ').replace('\n', ' '));
        } else if (has(table, "verbatim_string", LuaType.TABLE) && has(lua.top(), "string", LuaType.STRING)) {
            reply.verbatim(lua.string(-1).toString());
        } else if (has(table, "map", LuaType.TABLE)) {
            reply.map(lua.forEach(lua.top(), key -> {}));
            lua.forEach(lua.top(), key -> {
                write(key, reply, protocol, depth);
                write(key + 1, reply, protocol, depth);
            });
        } else if (has(table, "set", LuaType.TABLE)) {
            reply.set(lua.forEach(lua.top(), key -> {}));
            lua.forEach(lua.top(), key -> write(key, reply, protocol, depth));
        } else {
            return false;
        }
        return true;
    }

    /** Leaves the field on the stack if it has this type. */
    private boolean has(int table, String field, LuaType type) {
        boolean found = lua.get(table, field) == type;
        lua.pop(found ? 0 : 1);
        return found;
    }
}
