package dev.mortise.scripting.libraries;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import dev.mortise.api.Bytes;
import dev.mortise.scripting.lua.Lua;
import dev.mortise.scripting.lua.LuaError;
import java.io.ByteArrayOutputStream;
import java.io.CharArrayReader;
import java.io.EOFException;
import java.io.IOException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * {@code cjson.decode}. Bytes pass as they are, and an escape becomes UTF-8. To tell the two apart, the parser gets each byte above 127
 * as a lone surrogate.
 */
final class JsonDecoder {
    private static final int BYTE_BASE = 0xDC00;
    private static final Pattern COLUMN = Pattern.compile("(?: line (\\d+))? column (\\d+)");

    private final Lua lua;
    private final Json options;

    JsonDecoder(Lua lua, Json options) {
        this.lua = lua;
        this.options = options;
    }

    int decode() {
        options.checkOneArgument();
        Bytes bytes = lua.textArgument(1);
        char[] chars = new char[bytes.length()];
        for (int i = 0; i < chars.length; i++) {
            chars[i] = (char) (bytes.get(i) < 0 ? BYTE_BASE | (bytes.get(i) & 0xFF) : bytes.get(i));
        }
        JsonReader in = new JsonReader(new CharArrayReader(chars));
        in.setNestingLimit(Integer.MAX_VALUE);
        String expected = "value";
        try {
            read(in, 1);
            expected = "the end";
            if (in.peek() != JsonToken.END_DOCUMENT) {
                throw new IOException("more follows");
            }
            return 1;
        } catch (IOException | NumberFormatException e) {
            throw new LuaError("Expected " + expected + " but found "
                    + (e instanceof EOFException ? "T_END" : "invalid token") + place(in));
        }
    }

    private static String place(JsonReader in) {
        Matcher place = COLUMN.matcher(in.toString());
        return !place.find()
                ? ""
                : " at character " + place.group(2) + ("1".equals(place.group(1)) ? "" : " of line " + place.group(1));
    }

    private void read(JsonReader in, int depth) throws IOException {
        lua.checkMemory();
        switch (in.peek()) {
            case STRING -> push(in.nextString());
            case NUMBER -> lua.push(Double.parseDouble(in.nextString()));
            case BOOLEAN -> lua.push(in.nextBoolean());
            case BEGIN_ARRAY -> readArray(in, depth);
            case BEGIN_OBJECT -> {
                pushTable(in, depth);
                for (in.beginObject(); in.hasNext(); lua.setPair(-3)) {
                    push(in.nextName());
                    read(in, depth + 1);
                }
                in.endObject();
            }
            default -> {
                in.nextNull();
                lua.pushNull();
            }
        }
    }

    private void readArray(JsonReader in, int depth) throws IOException {
        pushTable(in, depth);
        if (options.get(Json.Option.DECODE_ARRAY_WITH_ARRAY_MT) == 1) {
            lua.push(true);
            lua.wrap(Json.ARRAY_MARK);
            lua.setMetatable(-2);
        }
        in.beginArray();
        for (int key = 1; in.hasNext(); key++) {
            read(in, depth + 1);
            lua.set(-2, key);
        }
        in.endArray();
    }

    private void pushTable(JsonReader in, int depth) {
        if (depth > options.maxDepth(Json.Option.DECODE_MAX_DEPTH)) {
            throw new LuaError("Found too many nested data structures (" + depth + ")" + place(in));
        }
        lua.reserve(5);
        lua.pushTable(0, 0);
    }

    private void push(String text) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream(text.length());
        for (int at = 0; at < text.length(); ) {
            int point = text.codePointAt(at);
            at += Character.charCount(point);
            if (point < 0x80 || (point & ~0x7F) == (BYTE_BASE | 0x80)) {
                bytes.write(point);
            } else if (Character.getType(point) == Character.SURROGATE) {
                throw new IOException("invalid unicode escape code");
            } else {
                bytes.writeBytes(Character.toString(point).getBytes(UTF_8));
            }
        }
        lua.push(Bytes.wrap(bytes.toByteArray()));
    }
}
