package dev.mortise.types.string;

import dev.mortise.api.Bytes;
import dev.mortise.api.Call;
import dev.mortise.api.CommandException;
import dev.mortise.api.DataType;
import dev.mortise.api.Keys;
import dev.mortise.api.RedisModule;
import dev.mortise.api.Registry;
import org.jspecify.annotations.Nullable;

/** The string type and its commands. */
public final class StringModule implements RedisModule {
    private static final int RDB_STRING = 0;

    public static final DataType<StringValue> TYPE = DataType.of("string", StringValue::new)
            .inlineEncoding("int", StringValue::isInteger, StringValue::bytes, StringValue::view)
            .inlineEncoding("embstr", StringValue::isShort, StringValue::bytes, StringValue::view)
            .inlineEncoding("raw", StringValue::fitsInline, StringValue::bytes, StringValue::rawView)
            .encoding("raw")
            .memory(StringValue::memory)
            .eventClass('$')
            .copy(StringValue::copy)
            .rewrite((key, value, out) -> out.emit("SET", key, value.bytes()))
            .redisCodec(
                    RDB_STRING,
                    (value, out) -> out.writeBytes(value.bytes()),
                    in -> StringValue.ofArgument(in.readView()));

    @Override
    public void register(Registry registry) {
        registry.type(TYPE);
        Registry strings = registry.group("string");
        GetCommands.register(strings);
        SetCommands.register(strings);
        RangeCommands.register(strings);
        CounterCommands.register(strings);
        CompareCommands.register(strings);
        LcsCommand.register(strings);
    }

    /** The bytes of the string at a key, or null if there is none. */
    public static @Nullable Bytes read(Call call, Bytes key) {
        StringValue value = call.keys().read(key, TYPE);
        return value == null ? null : value.bytes();
    }

    /** Opens a string that is about to be replaced, and returns null for anything else. It needs no permission to read. */
    public static @Nullable StringValue writeIfString(Keys keys, Bytes key) {
        try {
            return keys.write(key, TYPE);
        } catch (CommandException otherType) {
            return null;
        }
    }
}
