package dev.mortise.scripting.libraries;

import dev.mortise.scripting.lua.Lua;
import dev.mortise.scripting.lua.LuaType;

/**
 * What the keys of a table are.
 *
 * @param highest the highest key if all are positive integers, and otherwise -1
 */
record TableShape(int size, long highest) {
    static TableShape of(Lua lua, int table) {
        long[] highest = {0};
        int size = lua.forEach(table, key -> {
            double number = lua.type(key) == LuaType.NUMBER ? lua.number(key) : 0;
            highest[0] = highest[0] >= 0 && number >= 1 && number == Math.floor(number)
                    ? Math.max(highest[0], (long) number)
                    : -1;
        });
        return new TableShape(size, highest[0]);
    }
}
