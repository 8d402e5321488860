package dev.mortise.types.hash;

import dev.mortise.api.Bytes;
import dev.mortise.api.Call;
import dev.mortise.api.DataType;
import dev.mortise.api.Keys;
import dev.mortise.api.LaterLayout;
import dev.mortise.api.Prefetcher;
import dev.mortise.api.RdbDialect;
import dev.mortise.api.RedisModule;
import dev.mortise.api.Registry;
import dev.mortise.api.Setting;
import dev.mortise.types.collection.PackedLimits;
import dev.mortise.types.collection.TablePrefetcher;
import java.util.Map;

/** The hash type and its commands. */
public final class HashModule implements RedisModule {
    static final PackedLimits LIMITS = new PackedLimits(
            Setting.integer("hash-max-listpack-entries", 512, 0, Integer.MAX_VALUE)
                    .alias("hash-max-ziplist-entries"),
            Setting.memory("hash-max-listpack-value", 64).alias("hash-max-ziplist-value"));

    /** The encodings have the names of their counterparts in Redis. */
    public static final DataType<Hash> TYPE = DataType.of("hash", Hash::new)
            .reshape(Hash::applyLimits)
            .inlineEncoding("listpack", Hash::fitsInline, Hash::pack, Hash::unpack)
            .inlineEncoding(
                    "listpackex", Hash::fitsInlineWithDeadlines, Hash::packWithDeadlines, Hash::unpackWithDeadlines)
            .encoding("listpack", hash -> hash.isPacked() && !hash.hasDeadlines())
            .encoding("listpackex", Hash::isPacked)
            .encoding("hashtable")
            .memory(Hash::memory)
            .eventClass('h')
            .copy(Hash::copy)
            .emptyWhen(hash -> hash.size() == 0)
            .expiringParts(new ExpiringFields())
            .laterLayout(new LaterLayout<>(
                    "with fields that expire",
                    hash -> hash.nextDeadline() != Keys.NO_DEADLINE,
                    Map.of(
                            RdbDialect.REDIS,
                            HashCodec.RELATIVE_DEADLINES,
                            RdbDialect.VALKEY,
                            HashCodec.ABSOLUTE_DEADLINES)))
            .rewrite(HashCodec::rewrite)
            .redisCodec(HashCodec.PLAIN, HashCodec::save, HashCodec::load, HashCodec.otherTypeBytes());

    static final Prefetcher<Hash> FIRST_FIELD = new TablePrefetcher<>(Hash::fields);

    @Override
    public void register(Registry registry) {
        registry.type(TYPE);
        LIMITS.register(registry);
        Registry hashes = registry.group("hash");
        HashReadCommands.register(hashes);
        HashWriteCommands.register(hashes);
        HashCounterCommands.register(hashes);
        HashSampleCommands.register(hashes);
        FieldDeadlineCommands.register(hashes);
        FieldOptionCommands.register(hashes);
    }

    /** The hash at a key, or an empty one. */
    static Hash read(Call call, Bytes key) {
        return call.keys().readOrNew(key, TYPE);
    }
}
