package dev.mortise.persistence;

import dev.mortise.api.Bytes;
import dev.mortise.api.FunctionLibrary;
import dev.mortise.api.spi.ModuleData;
import dev.mortise.api.spi.StoredKey;
import dev.mortise.engine.Engine;
import dev.mortise.engine.KeyLoader;
import dev.mortise.engine.LoadTarget;
import dev.mortise.persistence.disk.Stage;
import dev.mortise.rdb.RdbReader;
import dev.mortise.rdb.ValueCodec;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.Map;
import java.util.function.LongConsumer;

/** Takes what a snapshot holds into an engine. */
final class KeyFeed extends Feed implements RdbReader.Sink {

    private final Engine engine;
    private final LoadTarget target;
    private final KeyLoader loader;
    private final Map<String, String> auxFields = new HashMap<>();

    KeyFeed(Engine engine, LoadTarget target, boolean keepsExpired, LongConsumer progress) {
        super(progress);
        this.engine = engine;
        this.target = target;
        this.loader = new KeyLoader(engine, target, keepsExpired);
    }

    /** Returns the length of the snapshot. */
    long read(InputStream in, long size) throws IOException {
        return during(() ->
                RdbReader.read(in, size, new ValueCodec(engine.catalog().types().all()), this));
    }

    long expiredCount() {
        return loader.expiredCount();
    }

    Map<String, String> auxFields() {
        return auxFields;
    }

    @Override
    public void aux(Bytes name, Bytes value) {
        auxFields.put(name.toString(), value.toString());
    }

    @Override
    public void key(StoredKey stored, long offset) {
        reach(offset, !loader.groupTakes(stored));
        loader.add(stored, offset);
    }

    @Override
    public void library(Bytes code) {
        FunctionLibrary library = FunctionLibrary.of(code);
        engine.lock().run(() -> target.add(library));
    }

    @Override
    public void moduleData(ModuleData data) {
        engine.lock().run(() -> target.add(data));
    }

    @Override
    public void expect(int database, long lastingKeys) {
        loader.expect(database, lastingKeys);
    }

    @Override
    Stage.Task takeGroup() {
        return loader.takeGroup()::run;
    }
}
