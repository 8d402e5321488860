package dev.mortise.types.stream;

import dev.mortise.api.DataType;
import dev.mortise.api.LaterLayout;
import dev.mortise.api.RdbDialect;
import dev.mortise.api.RedisModule;
import dev.mortise.api.Registry;
import java.util.Map;

/** The stream type and its commands. */
public final class StreamModule implements RedisModule {
    static final DataType<StreamValue> TYPE = DataType.of("stream", StreamValue::new)
            .encoding("stream")
            .memory(StreamValue::memory)
            .eventClass('t')
            .copy(StreamValue::copy)
            .rewrite(new StreamRewriter())
            .expiringParts(new ExpiringRecords())
            .laterLayout(new LaterLayout<>(
                    "with idempotent producers or released entries",
                    StreamValue::needsLatestLayout,
                    Map.of(RdbDialect.REDIS, StreamFormat.WITH_RELEASED_ENTRIES)))
            .olderLayouts(StreamFormat.WITH_COUNTERS, StreamFormat.FIRST)
            .redisCodec(
                    StreamFormat.WITH_ACTIVE_TIME,
                    StreamSaver::save,
                    StreamLoader::load,
                    StreamFormat.FIRST,
                    StreamFormat.WITH_COUNTERS,
                    StreamFormat.WITH_PRODUCERS,
                    StreamFormat.WITH_RELEASED_ENTRIES);

    @Override
    public void register(Registry registry) {
        registry.type(TYPE);
        Registry streams = registry.group("stream");
        new AddCommands(NodeLimits.register(registry)).register(streams);
        DeleteCommands.register(streams);
        RangeCommands.register(streams);
        ReadCommands.register(streams);
        GroupCommands.register(streams);
        PendingCommand.register(streams);
        ClaimCommands.register(streams);
        ReleaseCommand.register(streams);
        ProducerCommands.register(streams);
        InfoCommands.register(streams);
    }
}
