package dev.mortise.types.set;

import dev.mortise.api.Bytes;
import dev.mortise.api.Call;
import dev.mortise.api.DataType;
import dev.mortise.api.RedisModule;
import dev.mortise.api.Registry;
import dev.mortise.api.Reply;
import dev.mortise.api.Setting;
import dev.mortise.structures.BytesSet;
import dev.mortise.structures.PackedIntegers;
import dev.mortise.structures.PackedMap;
import dev.mortise.types.collection.PackedLimits;

/** The set type and its commands. */
public final class SetModule implements RedisModule {
    static final Setting<Integer> MAX_INTEGERS = Setting.integer("set-max-intset-entries", 512, 0, Integer.MAX_VALUE);

    static final PackedLimits LIMITS = new PackedLimits(
            Setting.integer("set-max-listpack-entries", 128, 0, Integer.MAX_VALUE),
            Setting.memory("set-max-listpack-value", 64));

    /** The encodings have the names of their counterparts in Redis. */
    public static final DataType<MemberSet> TYPE = DataType.of("set", MemberSet::new)
            .reshape(MemberSet::applyLimits)
            .inlineEncoding(
                    "intset",
                    set -> set.members() instanceof PackedIntegers run
                            && run.usedBytes() <= PackedLimits.MAX_INLINE_BYTES,
                    set -> ((PackedIntegers) set.members()).bytes(),
                    bytes -> new MemberSet(PackedIntegers.view(bytes)))
            .inlineEncoding(
                    "listpack",
                    set -> set.members() instanceof PackedMap run && run.usedBytes() <= PackedLimits.MAX_INLINE_BYTES,
                    set -> ((PackedMap) set.members()).bytes(),
                    bytes -> new MemberSet(PackedMap.view(bytes)))
            .encoding("intset", set -> set.members() instanceof PackedIntegers)
            .encoding("listpack", set -> set.members() instanceof PackedMap)
            .encoding("hashtable")
            .memory(set -> 24 + set.members().memory())
            .eventClass('s')
            .copy(set -> new MemberSet(set.members().copy()))
            .emptyWhen(set -> set.size() == 0)
            .rewrite(SetCodec::rewrite)
            .redisCodec(SetCodec.PLAIN, SetCodec::save, SetCodec::load, SetCodec.INTSET, SetCodec.LISTPACK);

    @Override
    public void register(Registry registry) {
        registry.type(TYPE);
        registry.setting(MAX_INTEGERS);
        LIMITS.register(registry);
        Registry sets = registry.group("set");
        SetMemberCommands.register(sets);
        SetSampleCommands.register(sets);
        SetAlgebraCommands.register(sets);
    }

    /** The members at a key, of which an absent one has none. */
    static BytesSet read(Call call, Bytes key) {
        return call.keys().readOrNew(key, TYPE).members();
    }

    static void replyWithAll(Reply reply, BytesSet members) {
        reply.set(members.size());
        members.forEach(position -> reply.bulk(members.keyAt(position)));
    }
}
