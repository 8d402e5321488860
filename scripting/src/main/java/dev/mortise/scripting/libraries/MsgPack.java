package dev.mortise.scripting.libraries;

import dev.mortise.api.Bytes;
import dev.mortise.scripting.lua.Lua;
import dev.mortise.scripting.lua.LuaError;
import dev.mortise.scripting.lua.LuaStack;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.msgpack.core.MessageBufferPacker;
import org.msgpack.core.MessageFormat;
import org.msgpack.core.MessageFormatException;
import org.msgpack.core.MessageInsufficientBufferException;
import org.msgpack.core.MessagePack;
import org.msgpack.core.MessagePacker;
import org.msgpack.core.MessageSizeException;
import org.msgpack.core.MessageUnpacker;

/** {@code cmsgpack}. */
public final class MsgPack {
    /** Deeper tables are written as nil, which is what ends a cycle. */
    private static final int MAX_PACKED_DEPTH = 16;

    private static final String MISSING = "Missing bytes in input.";

    private final Lua lua;

    private MsgPack(Lua lua) {
        this.lua = lua;
    }

    /** Pushes the table. */
    public static void push(Lua lua) {
        MsgPack library = new MsgPack(lua);
        lua.pushTable(0, 4);
        lua.define("pack", library::pack);
        lua.define("unpack", () -> library.unpack(Integer.MAX_VALUE, 0, false));
        lua.define("unpack_one", () -> library.unpack(1, (long) lua.numberArgument(2, 0), true));
        lua.define(
                "unpack_limit",
                () -> library.unpack((long) lua.numberArgument(2), (long) lua.numberArgument(3, 0), true));
    }

    private int pack() throws IOException {
        if (lua.top() == 0) {
            throw lua.badArgument(0, "MessagePack pack needs input.");
        }
        MessageBufferPacker out =
                new MessagePack.PackerConfig().withBufferSize(512).newBufferPacker();
        for (int index = 1; index <= lua.top(); index++) {
            write(out, index, 0);
        }
        lua.push(Bytes.wrap(out.toByteArray()));
        return 1;
    }

    private void write(MessagePacker out, int index, int depth) {
        LuaStack.checkCopied(out.getTotalWrittenBytes());
        try {
            switch (lua.type(index)) {
                case BOOLEAN -> out.packBoolean(lua.isTrue(index));
                case NUMBER -> writeNumber(out, lua.number(index));
                case STRING -> {
                    Bytes text = lua.string(index);
                    out.packRawStringHeader(text.length()).writePayload(text.array(), text.offset(), text.length());
                }
                case TABLE -> writeTable(out, index, depth);
                default -> out.packNil();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void writeNumber(MessagePacker out, double number) throws IOException {
        if (number == Math.floor(number) && number >= -0x1p63 && number < 0x1p63) {
            out.packLong((long) number);
        } else if ((float) number == number) {
            out.packFloat((float) number);
        } else {
            out.packDouble(number);
        }
    }

    private void writeTable(MessagePacker out, int table, int depth) throws IOException {
        if (depth == MAX_PACKED_DEPTH) {
            out.packNil();
            return;
        }
        lua.reserve(3);
        TableShape shape = TableShape.of(lua, table);
        if (shape.highest() == shape.size()) {
            out.packArrayHeader(shape.size());
            for (int key = 1; key <= shape.size(); key++) {
                lua.get(table, key);
                write(out, lua.top(), depth + 1);
                lua.pop(1);
            }
        } else {
            out.packMapHeader(shape.size());
            lua.forEach(table, key -> {
                write(out, key, depth + 1);
                write(out, key + 1, depth + 1);
            });
        }
    }

    private int unpack(long limit, long offset, boolean withOffset) throws IOException {
        Bytes data = lua.textArgument(1);
        if (limit < 0 || offset < 0) {
            throw new LuaError("Invalid request to unpack with offset of " + offset + " and limit of " + limit + ".");
        }
        if (offset > data.length()) {
            throw new LuaError("Start offset " + offset + " greater than input length " + data.length() + ".");
        }
        boolean takesAll = !withOffset || (limit == 0 && offset == 0);
        Bytes rest = data.slice((int) offset, data.length());
        MessageUnpacker in = MessagePack.newDefaultUnpacker(rest.array(), rest.offset(), rest.length());
        lua.setTop(0);
        try {
            while (in.hasNext() && (takesAll || lua.top() < limit)) {
                read(in, rest.length(), 0);
            }
        } catch (MessageInsufficientBufferException | MessageSizeException e) {
            throw new LuaError(MISSING);
        } catch (MessageFormatException e) {
            throw badFormat();
        }
        if (!takesAll) {
            lua.push(in.hasNext() ? (double) (offset + in.getTotalReadBytes()) : -1);
            lua.insert(1);
        }
        return lua.top();
    }

    private void read(MessageUnpacker in, int length, int depth) throws IOException {
        if (depth > LuaStack.MAX_DEPTH) {
            throw new LuaError("Found too many nested data structures (" + depth + ")");
        }
        lua.reserve(4);
        lua.checkMemory();
        switch (in.getNextFormat().getValueType()) {
            case NIL -> {
                in.unpackNil();
                lua.pushNil();
            }
            case BOOLEAN -> lua.push(in.unpackBoolean());
            case INTEGER ->
                lua.push(
                        in.getNextFormat() == MessageFormat.UINT64
                                ? in.unpackBigInteger().doubleValue()
                                : (double) in.unpackLong());
            case FLOAT -> lua.push(in.unpackDouble());
            case STRING -> {
                int size = in.unpackRawStringHeader();
                if (size > length - in.getTotalReadBytes()) {
                    throw new LuaError(MISSING);
                }
                lua.push(Bytes.wrap(in.readPayload(size)));
            }
            case ARRAY -> {
                lua.pushTable(0, 0);
                for (int key = 1, size = in.unpackArrayHeader(); key <= size; key++) {
                    read(in, length, depth + 1);
                    lua.set(-2, key);
                }
            }
            case MAP -> {
                lua.pushTable(0, 0);
                for (int left = in.unpackMapHeader(); left > 0; left--) {
                    read(in, length, depth + 1);
                    read(in, length, depth + 1);
                    lua.setPair(-3);
                }
            }
            case BINARY, EXTENSION -> throw badFormat();
        }
    }

    private static LuaError badFormat() {
        return new LuaError("Bad data format in input.");
    }
}
