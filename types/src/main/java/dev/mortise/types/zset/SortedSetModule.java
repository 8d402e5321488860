package dev.mortise.types.zset;

import dev.mortise.api.Bytes;
import dev.mortise.api.Call;
import dev.mortise.api.DataType;
import dev.mortise.api.RedisModule;
import dev.mortise.api.Registry;
import dev.mortise.api.Setting;

/** The sorted set type and its commands. */
public final class SortedSetModule implements RedisModule {
    static final Setting<Integer> MAX_PACKED_ENTRIES = Setting.integer(
                    "zset-max-listpack-entries", 128, 0, Integer.MAX_VALUE)
            .alias("zset-max-ziplist-entries");
    static final Setting<Long> MAX_PACKED_LENGTH =
            Setting.memory("zset-max-listpack-value", 64).alias("zset-max-ziplist-value");

    /** The encodings have the names of their counterparts in Redis. */
    public static final DataType<ZSet> TYPE = DataType.of("zset", ZSet::new)
            .reshape(ZSet::applyLimits)
            .inlineEncoding("listpack", ZSet::isPacked, ZSet::pack, ZSet::unpack)
            .encoding("listpack", ZSet::isPacked)
            .encoding("skiplist")
            .memory(ZSet::memory)
            .eventClass('z')
            .copy(ZSet::copy)
            .emptyWhen(set -> set.size() == 0)
            .rewrite(ZSetCodec::rewrite)
            .redisCodec(
                    ZSetCodec.BINARY_SCORES,
                    ZSetCodec::save,
                    ZSetCodec::load,
                    ZSetCodec.TEXT_SCORES,
                    ZSetCodec.ZIPLIST,
                    ZSetCodec.LISTPACK);

    @Override
    public void register(Registry registry) {
        registry.type(TYPE);
        registry.setting(MAX_PACKED_ENTRIES);
        registry.setting(MAX_PACKED_LENGTH);
        Registry sets = registry.group("sorted-set");
        AddCommands.register(sets);
        MemberCommands.register(sets);
        RangeCommands.register(sets);
        RemoveCommands.register(sets);
        SampleCommands.register(sets);
        AlgebraCommands.register(sets);
    }

    /** Gives a key a new set, or deletes it if the set is empty, and replies with the size. */
    public static void store(Call call, Bytes key, ZSet set) {
        call.reply().integer(set.size());
        call.keys().put(key, TYPE, set);
    }
}
