package dev.mortise.scripting.libraries;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.gson.stream.JsonWriter;
import dev.mortise.api.Bytes;
import dev.mortise.scripting.lua.Lua;
import dev.mortise.scripting.lua.LuaError;
import dev.mortise.scripting.lua.LuaStack;
import dev.mortise.scripting.lua.LuaType;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Locale;

/** {@code cjson.encode}. Lua's strings are bytes, so each passes as one char. */
final class JsonEncoder {
    private final Lua lua;
    private final Json options;
    private final StringWriter text = new StringWriter();
    private final JsonWriter out = new JsonWriter(text);

    JsonEncoder(Lua lua, Json options) {
        this.lua = lua;
        this.options = options;
    }

    int encode() {
        options.checkOneArgument();
        write(1, 1);
        // These two are escaped by cjson alone, and can only be inside strings.
        lua.push(Bytes.wrap(
                text.toString().replace("/", "\\/").replace("\u007f", "\\u007f").getBytes(ISO_8859_1)));
        return 1;
    }

    private void write(int index, int depth) {
        LuaStack.checkCopied(text.getBuffer().length());
        try {
            switch (lua.type(index)) {
                case NIL, POINTER -> out.nullValue();
                case BOOLEAN -> out.value(lua.isTrue(index));
                case NUMBER -> out.jsonValue(number(index));
                case STRING -> out.value(string(index));
                case TABLE -> writeTable(index, depth);
                default -> throw cannotSerialise(index, "type not supported");
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private String string(int index) {
        return new String(lua.string(index).array(), ISO_8859_1);
    }

    private String number(int index) {
        double number = lua.number(index);
        if (Double.isFinite(number)) {
            return print(number, options.get(Json.Option.ENCODE_NUMBER_PRECISION));
        }
        return switch (options.get(Json.Option.ENCODE_INVALID_NUMBERS)) {
            case 0 -> throw cannotSerialise(index, "must not be NaN or Inf");
            case 1 -> Double.isNaN(number) ? "nan" : number > 0 ? "inf" : "-inf";
            default -> "null";
        };
    }

    /** As C's {@code %g} does. */
    private static String print(double number, int precision) {
        if (number == 0) {
            return 1 / number < 0 ? "-0" : "0";
        }
        BigDecimal rounded = new BigDecimal(number)
                .round(new MathContext(precision, RoundingMode.HALF_EVEN))
                .stripTrailingZeros();
        int exponent = rounded.precision() - rounded.scale() - 1;
        return exponent >= -4 && exponent < precision
                ? rounded.toPlainString()
                : rounded.scaleByPowerOfTen(-exponent).toPlainString() + String.format(Locale.ROOT, "e%+03d", exponent);
    }

    private void writeTable(int table, int depth) throws IOException {
        if (depth > options.maxDepth(Json.Option.ENCODE_MAX_DEPTH)) {
            throw new LuaError("Cannot serialise, excessive nesting (" + depth + ")");
        }
        lua.reserve(4);
        long length = arrayLength(table);
        if (length > 0 || (length == 0 && isMarkedAsArray(table))) {
            out.beginArray();
            for (int key = 1; key <= length; key++) {
                lua.get(table, key);
                write(lua.top(), depth + 1);
                lua.pop(1);
            }
            out.endArray();
        } else {
            out.beginObject();
            lua.forEach(table, key -> writeField(key, depth));
            out.endObject();
        }
    }

    private void writeField(int key, int depth) {
        if (!lua.type(key).isText()) {
            throw cannotSerialise(key, "table key must be a number or string");
        }
        try {
            out.name(lua.type(key) == LuaType.NUMBER ? number(key) : string(key));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        write(key + 1, depth + 1);
    }

    /** -1 for a table that is no array. */
    private long arrayLength(int table) {
        TableShape shape = TableShape.of(lua, table);
        long ratio = options.get(Json.Option.SPARSE_RATIO);
        boolean isTooSparse = ratio > 0
                && shape.highest() > shape.size() * ratio
                && shape.highest() > options.get(Json.Option.SPARSE_SAFE);
        if (isTooSparse && options.get(Json.Option.ENCODE_SPARSE_ARRAY) == 0) {
            throw cannotSerialise(table, "excessively sparse array");
        }
        return isTooSparse ? -1 : shape.highest();
    }

    private boolean isMarkedAsArray(int table) {
        int top = lua.top();
        boolean isMarked = lua.pushMetatable(table) && lua.get(top + 1, Json.ARRAY_MARK) != LuaType.NIL;
        lua.setTop(top);
        return isMarked;
    }

    private LuaError cannotSerialise(int index, String reason) {
        return new LuaError("Cannot serialise " + lua.type(index) + ": " + reason);
    }
}
