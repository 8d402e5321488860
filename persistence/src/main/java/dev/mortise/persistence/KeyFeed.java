package dev.mortise.persistence;

import dev.mortise.api.Bytes;
import dev.mortise.api.spi.ModuleData;
import dev.mortise.api.spi.StoredKey;
import dev.mortise.engine.Engine;
import dev.mortise.engine.KeyLoader;
import dev.mortise.engine.Library;
import dev.mortise.persistence.disk.Stage;
import dev.mortise.rdb.RdbReader;
import java.util.function.LongConsumer;

/** Takes what a snapshot holds into an engine. */
final class KeyFeed extends Feed implements RdbReader.Sink {

    private final Engine engine;
    private final KeyLoader loader;

    KeyFeed(Engine engine, KeyLoader loader, LongConsumer progress) {
        super(progress);
        this.engine = engine;
        this.loader = loader;
    }

    @Override
    public void key(StoredKey stored, long offset) {
        reach(offset, !loader.groupTakes(stored));
        loader.add(stored, offset);
    }

    @Override
    public void library(Bytes code) {
        Library library = Library.of(code);
        engine.lock().run(() -> engine.functions().put(library));
    }

    @Override
    public void moduleData(ModuleData data) {
        engine.lock().run(() -> engine.states().load(data));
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
