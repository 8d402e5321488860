package dev.mortise.persistence;

import dev.mortise.api.Bytes;
import dev.mortise.api.spi.StoredKey;
import dev.mortise.engine.Engine;
import dev.mortise.engine.KeyLoader;
import dev.mortise.engine.Library;
import dev.mortise.persistence.disk.Stage;
import dev.mortise.rdb.RdbReader;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;

/** Takes what a snapshot holds into an engine. */
final class KeyFeed extends Feed implements RdbReader.Sink {
    private static final int GROUP_SIZE = 1024;

    private final Engine engine;
    private final KeyLoader loader;
    private List<KeyLoader.Key> group = new ArrayList<>();

    KeyFeed(Engine engine, KeyLoader loader, LongConsumer progress) {
        super(GROUP_SIZE, progress);
        this.engine = engine;
        this.loader = loader;
    }

    @Override
    public void key(StoredKey stored, long offset) {
        KeyLoader.Key key = loader.prepare(stored, offset);
        if (key != null) {
            group.add(key);
        }
        added(group.size(), offset);
    }

    @Override
    public void library(Bytes code) {
        Library library = Library.of(code);
        engine.lock().run(() -> engine.functions().put(library));
    }

    @Override
    public void expect(int database, long lastingKeys) {
        loader.expect(database, lastingKeys);
    }

    @Override
    Stage.Task takeGroup() {
        List<KeyLoader.Key> taken = group;
        group = new ArrayList<>(taken.size());
        return () -> loader.add(taken);
    }
}
