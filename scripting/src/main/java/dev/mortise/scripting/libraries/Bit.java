package dev.mortise.scripting.libraries;

import dev.mortise.scripting.lua.Lua;
import dev.mortise.scripting.lua.LuaType;
import java.util.HexFormat;
import java.util.function.IntBinaryOperator;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** {@code bit}: operations on 32-bit integers, as LuaBitOp defines them. */
public final class Bit {
    /** Adding it rounds a number to an integer, and leaves that in the low bits of the double. */
    private static final double ROUNDER = 0x1.8p52;

    private final Lua lua;

    private Bit(Lua lua) {
        this.lua = lua;
    }

    /** Pushes the table. */
    public static void push(Lua lua) {
        Bit bit = new Bit(lua);
        lua.pushTable(0, 12);
        bit.unary("tobit", value -> value);
        bit.unary("bnot", value -> ~value);
        bit.unary("bswap", Integer::reverseBytes);
        bit.fold("band", (first, second) -> first & second);
        bit.fold("bor", (first, second) -> first | second);
        bit.fold("bxor", (first, second) -> first ^ second);
        bit.binary("lshift", (value, count) -> value << count);
        bit.binary("rshift", (value, count) -> value >>> count);
        bit.binary("arshift", (value, count) -> value >> count);
        bit.binary("rol", Integer::rotateLeft);
        bit.binary("ror", Integer::rotateRight);
        lua.define("tohex", bit::toHex);
    }

    private int argument(int index) {
        return (int) Double.doubleToRawLongBits(lua.numberArgument(index) + ROUNDER);
    }

    private int result(int value) {
        lua.push(value);
        return 1;
    }

    private void unary(String name, IntUnaryOperator operator) {
        lua.define(name, () -> result(operator.applyAsInt(argument(1))));
    }

    private void binary(String name, IntBinaryOperator operator) {
        lua.define(name, () -> result(operator.applyAsInt(argument(1), argument(2))));
    }

    private void fold(String name, IntBinaryOperator operator) {
        lua.define(
                name,
                () -> result(
                        IntStream.rangeClosed(2, lua.top()).map(this::argument).reduce(argument(1), operator)));
    }

    /** A negative number of digits asks for capitals. */
    private int toHex() {
        int value = argument(1);
        long digits = lua.type(2) == LuaType.NONE ? 8 : argument(2);
        HexFormat format = digits < 0 ? HexFormat.of().withUpperCase() : HexFormat.of();
        lua.push(format.toHexDigits(value, (int) Math.min(8, Math.abs(digits))));
        return 1;
    }
}
