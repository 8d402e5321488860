package dev.mortise.scripting.libraries;

import dev.mortise.api.Bytes;
import dev.mortise.scripting.lua.Lua;
import dev.mortise.scripting.lua.LuaError;
import dev.mortise.scripting.lua.LuaStack;
import dev.mortise.scripting.lua.LuaType;
import java.io.ByteArrayOutputStream;
import java.util.stream.IntStream;

/** {@code struct}: numbers and strings in binary records, by a format. */
public final class Struct {
    private static final int MAX_INTEGER_SIZE = 32;
    private static final int NATIVE_ALIGNMENT = 8;
    private static final double TWO_TO_63 = 0x1p63;

    private final Lua lua;
    private final Bytes format;
    private int at;
    private boolean bigEndian;
    private int alignment = 1;

    // The present item of the format.
    private char option;
    private int size;

    private Struct(Lua lua) {
        this.lua = lua;
        this.format = lua.textArgument(1);
    }

    /** Pushes the table. */
    public static void push(Lua lua) {
        lua.pushTable(0, 3);
        lua.define("pack", () -> new Struct(lua).pack());
        lua.define("unpack", () -> new Struct(lua).unpack());
        lua.define("size", () -> new Struct(lua).measure());
    }

    /** Moves to the next item, past the options that only set how items are laid out. */
    private boolean next() {
        while (at < format.length()) {
            option = (char) (format.get(at++) & 0xFF);
            switch (option) {
                case ' ' -> {}
                case '<', '>', '=' -> bigEndian = option == '>';
                case '!' -> readAlignment();
                default -> {
                    size = readSize();
                    return true;
                }
            }
        }
        return false;
    }

    private void readAlignment() {
        alignment = readNumber(NATIVE_ALIGNMENT);
        if (Integer.bitCount(alignment) != 1) {
            throw new LuaError("alignment " + alignment + " is not a power of 2");
        }
    }

    private int readSize() {
        int bytes = switch (option) {
            case 's' -> 0;
            case 'b', 'B', 'x' -> 1;
            case 'h', 'H' -> 2;
            case 'f' -> 4;
            case 'l', 'L', 'T', 'd' -> 8;
            case 'c' -> readNumber(1);
            case 'i', 'I' -> readNumber(4);
            default -> throw lua.badArgument(1, "invalid format option '" + option + "'");
        };
        if (option != 'c' && bytes > MAX_INTEGER_SIZE) {
            throw new LuaError("integral size " + bytes + " is larger than limit of " + MAX_INTEGER_SIZE);
        }
        return bytes;
    }

    private int readNumber(int absent) {
        int start = at;
        long number = 0;
        while (at < format.length() && format.get(at) >= '0' && format.get(at) <= '9') {
            number = 10 * number + format.get(at++) - '0';
            if (number > Integer.MAX_VALUE) {
                throw new LuaError("integral size overflow");
            }
        }
        return at == start ? absent : (int) number;
    }

    private int padding(long position) {
        int unit = option == 'c' || size == 0 ? 1 : Math.min(size, alignment);
        return (int) ((unit - (position & (unit - 1))) & (unit - 1));
    }

    private int pack() {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        for (int argument = 2; next(); LuaStack.checkCopied(out.size())) {
            out.writeBytes(new byte[padding(out.size())]);
            switch (option) {
                case 'x' -> out.write(0);
                case 'f' -> write(out, Float.floatToRawIntBits((float) lua.numberArgument(argument++)));
                case 'd' -> write(out, Double.doubleToRawLongBits(lua.numberArgument(argument++)));
                case 'c', 's' -> writeText(out, argument++);
                default -> {
                    double number = lua.numberArgument(argument++);
                    write(out, number < TWO_TO_63 ? (long) number : (long) (number - TWO_TO_63) + Long.MIN_VALUE);
                }
            }
        }
        lua.push(Bytes.wrap(out.toByteArray()));
        return 1;
    }

    private void write(ByteArrayOutputStream out, long bits) {
        for (int i = 0; i < size; i++) {
            int place = bigEndian ? size - 1 - i : i;
            out.write(place < Long.BYTES ? (int) (bits >>> (Byte.SIZE * place)) : 0);
        }
    }

    private void writeText(ByteArrayOutputStream out, int argument) {
        Bytes text = lua.textArgument(argument);
        if (text.length() < size) {
            throw lua.badArgument(argument + 1, "string too short");
        }
        out.write(text.array(), text.offset(), size == 0 ? text.length() : size);
        if (option == 's') {
            out.write(0);
        }
    }

    private int unpack() {
        Bytes data = lua.textArgument(2);
        long position = (long) lua.numberArgument(3, 1) - 1;
        if (position < 0) {
            throw lua.badArgument(3, "offset must be 1 or greater");
        }
        lua.setTop(0);
        while (next()) {
            position += padding(position);
            if (option == 'c' && size == 0) {
                size = takePreviousSize();
            }
            if (size < 0 || size > data.length() - position) {
                throw lua.badArgument(2, "data string too short");
            }
            lua.reserve(2);
            read(data.slice((int) position, data.length()));
            position += size;
        }
        lua.push((double) (position + 1));
        return lua.top();
    }

    private int takePreviousSize() {
        if (lua.top() == 0 || lua.type(-1) != LuaType.NUMBER) {
            throw new LuaError("format 'c0' needs a previous size");
        }
        int previous = (int) lua.number(-1);
        lua.pop(1);
        return previous;
    }

    private void read(Bytes rest) {
        switch (option) {
            case 'x' -> {}
            case 'c' -> lua.push(rest.slice(0, size));
            case 's' -> {
                size = 1
                        + IntStream.range(0, rest.length())
                                .filter(i -> rest.get(i) == 0)
                                .findFirst()
                                .orElseThrow(() -> new LuaError("unfinished string in data"));
                lua.push(rest.slice(0, size - 1));
            }
            case 'f' -> lua.push(Float.intBitsToFloat((int) readBits(rest)));
            case 'd' -> lua.push(Double.longBitsToDouble(readBits(rest)));
            default -> {
                long bits = readBits(rest);
                int unused = Byte.SIZE * Math.max(0, Long.BYTES - size);
                boolean signed = Character.isLowerCase(option);
                lua.push(
                        signed
                                ? (double) (bits << unused >> unused)
                                : bits >= 0 ? (double) bits : 2.0 * (bits >>> 1 | (bits & 1)));
            }
        }
    }

    private long readBits(Bytes rest) {
        long bits = 0;
        for (int i = 0; i < size; i++) {
            bits = bits << Byte.SIZE | (rest.get(bigEndian ? i : size - 1 - i) & 0xFF);
        }
        return bits;
    }

    private int measure() {
        long total = 0;
        while (next()) {
            if (option == 's' || (option == 'c' && size == 0)) {
                throw lua.badArgument(1, "option '" + (option == 's' ? "s" : "c0") + "' has no fixed size");
            }
            total += padding(total) + size;
        }
        lua.push((double) total);
        return 1;
    }
}
