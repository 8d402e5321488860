package dev.mortise.persistence;

import dev.mortise.api.Bytes;
import dev.mortise.api.DataType;
import dev.mortise.api.RdbDialect;
import dev.mortise.api.Setting;
import dev.mortise.api.spi.Opaque;
import dev.mortise.api.spi.TypedValue;
import dev.mortise.engine.ValueDumper;
import dev.mortise.engine.catalog.Catalog;
import dev.mortise.rdb.ModuleValues;
import dev.mortise.rdb.ValueCodec;
import java.util.List;
import java.util.function.Supplier;

/** {@code DUMP} payloads for the types of a table. */
public final class RdbDumper implements ValueDumper {
    static final Setting<RdbDialect> DIALECT = Setting.choice("rdb-dialect", RdbDialect.REDIS);

    private final Catalog catalog;
    private final Supplier<RdbDialect> dialect;

    public RdbDumper(Catalog catalog) {
        this.catalog = catalog;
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
        return new ValueCodec(catalog.types().all()).restore(payload);
    }

    @Override
    public Opaque seal(TypedValue<?> value) {
        return ModuleValues.seal(value);
    }

    @Override
    public TypedValue<?> open(DataType<?> type, Opaque saved) {
        return ModuleValues.open(type, saved);
    }

    @Override
    public byte[] dumpLibraries(List<Bytes> codes) {
        return ValueCodec.dumpLibraries(codes);
    }

    @Override
    public List<Bytes> restoreLibraries(Bytes payload) {
        return ValueCodec.restoreLibraries(payload);
    }
}
