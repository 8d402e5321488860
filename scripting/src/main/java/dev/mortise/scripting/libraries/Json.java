package dev.mortise.scripting.libraries;

import dev.mortise.scripting.lua.Lua;
import dev.mortise.scripting.lua.LuaStack;
import dev.mortise.scripting.lua.LuaType;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** {@code cjson}, and its options, which last for one script. */
public final class Json {
    private static final int MAX_DEPTH = 1000;

    /** Each is a number, or with bounds of 0 and 1 a switch. */
    enum Option {
        ENCODE_MAX_DEPTH(MAX_DEPTH, 1, Integer.MAX_VALUE),
        DECODE_MAX_DEPTH(MAX_DEPTH, 1, Integer.MAX_VALUE),
        ENCODE_NUMBER_PRECISION(14, 1, 14),
        ENCODE_KEEP_BUFFER(1, 0, 1),
        /** Also {@code "null"}, which is 2. */
        ENCODE_INVALID_NUMBERS(0, 0, 1),
        DECODE_ARRAY_WITH_ARRAY_MT(0, 0, 1),
        ENCODE_SPARSE_ARRAY(0, 0, 1),
        SPARSE_RATIO(2, 0, Integer.MAX_VALUE),
        SPARSE_SAFE(10, 0, Integer.MAX_VALUE);

        private final int initial;
        private final int min;
        private final int max;

        Option(int initial, int min, int max) {
            this.initial = initial;
            this.min = min;
            this.max = max;
        }
    }

    /** The field of a metatable that makes even an empty table an array. */
    static final String ARRAY_MARK = "__is_cjson_array";

    private final Lua lua;
    private final Map<Option, Integer> changed = new EnumMap<>(Option.class);

    public Json(Lua lua) {
        this.lua = lua;
    }

    /** Pushes the table. */
    public void push() {
        lua.pushTable(0, 10);
        lua.define("encode", () -> new JsonEncoder(lua, this).encode());
        lua.define("decode", () -> new JsonDecoder(lua, this).decode());
        for (Option option : EnumSet.range(Option.ENCODE_MAX_DEPTH, Option.DECODE_ARRAY_WITH_ARRAY_MT)) {
            lua.define(option.name().toLowerCase(Locale.ROOT), () -> configure(option));
        }
        lua.define(
                "encode_sparse_array",
                () -> configure(Option.ENCODE_SPARSE_ARRAY, Option.SPARSE_RATIO, Option.SPARSE_SAFE));
        lua.pushNull();
        lua.setField(-2, "null");
    }

    public void reset() {
        if (!changed.isEmpty()) {
            changed.clear();
        }
    }

    int get(Option option) {
        return changed.getOrDefault(option, option.initial);
    }

    /** Java's own stack sets a limit too. */
    int maxDepth(Option option) {
        return Math.min(get(option), LuaStack.MAX_DEPTH);
    }

    void checkOneArgument() {
        if (lua.top() != 1) {
            throw lua.badArgument(1, "expected 1 argument");
        }
    }

    /** Sets the options that have an argument, and returns all. */
    private int configure(Option... options) {
        lua.setTop(options.length);
        for (int index = 1; index <= options.length; index++) {
            Option option = options[index - 1];
            if (!lua.type(index).isAbsent()) {
                changed.put(option, option.max == 1 ? readSwitch(option, index) : readNumber(option, index));
            }
            if (option.max > 1) {
                lua.push(get(option));
            } else if (get(option) == 2) {
                lua.push("null");
            } else {
                lua.push(get(option) == 1);
            }
        }
        return options.length;
    }

    private int readSwitch(Option option, int index) {
        String word = lua.type(index) == LuaType.BOOLEAN
                ? (lua.isTrue(index) ? "on" : "off")
                : lua.textArgument(index).toString();
        int value = List.of("off", "on", "null").indexOf(word);
        if (value < 0 || (value == 2 && option != Option.ENCODE_INVALID_NUMBERS)) {
            throw lua.badArgument(index, "invalid option '" + word + "'");
        }
        return value;
    }

    private int readNumber(Option option, int index) {
        double value = lua.numberArgument(index);
        if (!(value >= option.min && value <= option.max)) {
            throw lua.badArgument(index, "expected integer between " + option.min + " and " + option.max);
        }
        return (int) value;
    }
}
