package dev.mortise.persistence;

import dev.mortise.api.Bytes;
import dev.mortise.api.RdbDialect;
import dev.mortise.api.Setting;
import dev.mortise.api.spi.TypedValue;
import dev.mortise.engine.ValueDumper;
import dev.mortise.engine.catalog.Catalog;
import dev.mortise.engine.keyspace.TypeTable;
import dev.mortise.rdb.ValueCodec;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** {@code DUMP} payloads for the types of a table. */
public final class RdbDumper implements ValueDumper {
    static final Setting<RdbDialect> DIALECT = Setting.choice("rdb-dialect", RdbDialect.REDIS);

    private final TypeTable types;
    private final Supplier<RdbDialect> dialect;
    private @Nullable ValueCodec codec;

    public RdbDumper(Catalog catalog) {
        types = catalog.types();
        dialect = catalog.builtIns().setting(DIALECT);
    }

    @Override
    public byte[] dump(TypedValue<?> value) {
        return ValueCodec.dump(value, dialect.get());
    }

    @Override
    public boolean isIntact(Bytes payload) {
        return ValueCodec.isIntact(payload);
    }

    @Override
    public TypedValue<?> restore(Bytes payload) {
        if (codec == null) { // Types are still being registered when the engine is made.
            codec = new ValueCodec(types.all());
        }
        return codec.restore(payload);
    }

    @Override
    public List<Bytes> restoreLibraries(Bytes payload) {
        return ValueCodec.restoreLibraries(payload);
    }
}
