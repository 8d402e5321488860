package dev.mortise.types.list;

import dev.mortise.api.DataType;
import dev.mortise.api.RedisModule;
import dev.mortise.api.Registry;
import dev.mortise.api.Setting;

/** The list type and its commands. */
public final class ListModule implements RedisModule {
    /** A positive value counts elements. From -1 to -5 it stands for 4, 8, 16, 32 and 64 KB. */
    static final Setting<Integer> MAX_CHUNK_SIZE = Setting.integer(
                    "list-max-listpack-size", -2, Integer.MIN_VALUE, Integer.MAX_VALUE)
            .alias("list-max-ziplist-size");

    /** The encodings have the names of their counterparts in Redis. */
    public static final DataType<ListValue> TYPE = DataType.of("list", ListValue::new)
            .reshape(ListValue::applyLimit)
            .inlineEncoding("listpack", ListValue::isInline, ListValue::pack, ListValue::unpack)
            .encoding("listpack", ListValue::isSmall)
            .encoding("quicklist")
            .memory(ListValue::memory)
            .eventClass('l')
            .copy(ListValue::copy)
            .emptyWhen(list -> list.size() == 0)
            .rewrite(ListCodec::rewrite)
            .redisCodec(
                    ListCodec.PLAIN,
                    ListCodec::save,
                    ListCodec::load,
                    ListCodec.ZIPLIST,
                    ListCodec.ZIPLIST_NODES,
                    ListCodec.LISTPACK_NODES);

    @Override
    public void register(Registry registry) {
        registry.type(TYPE);
        registry.setting(MAX_CHUNK_SIZE);
        Registry lists = registry.group("list");
        PushCommands.register(lists);
        PopCommands.register(lists);
        MoveCommands.register(lists);
        ReadCommands.register(lists);
        EditCommands.register(lists);
    }
}
