package dev.mortise.engine;

import dev.mortise.api.CommandException;
import dev.mortise.api.FunctionLibrary;
import dev.mortise.api.UnsupportedDataException;
import dev.mortise.api.spi.ModuleData;
import dev.mortise.engine.keyspace.Database;
import dev.mortise.engine.keyspace.Keyspace;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;

/** Data that is loaded beside what an engine serves, and takes its place whole or not at all. Guarded by the engine's lock. */
public final class Replacement implements LoadTarget {
    private final Engine engine;
    private final int edition;
    private final Map<Integer, Database> databases = new HashMap<>();
    private final List<FunctionLibrary> libraries = new ArrayList<>();
    private final List<ModuleData> moduleData = new ArrayList<>();
    private boolean discarded;

    public Replacement(Engine engine) {
        this.engine = engine;
        this.edition = engine.catalog().edition();
    }

    @Override
    public Database database(int number) {
        checkWanted();
        try {
            engine.keyspace().ledger().checkRoom();
        } catch (CommandException full) {
            throw new UnsupportedDataException("the Java heap has no room for it beside the present data; raise -Xmx");
        }
        return databases.computeIfAbsent(number, absent -> engine.keyspace().newDatabase());
    }

    @Override
    public void add(FunctionLibrary library) {
        libraries.add(library);
    }

    @Override
    public void add(ModuleData data) {
        moduleData.add(data);
    }

    private void checkWanted() {
        if (discarded || edition != engine.catalog().edition()) {
            throw new CancellationException(discarded ? "it is no longer wanted" : "a module has changed meanwhile");
        }
    }

    /** Puts it in place, or throws and changes nothing. Nothing is logged. */
    public void install() {
        checkWanted();
        engine.states().replaceAll(moduleData);
        engine.functions().set(libraries);
        engine.keyChanges().beforeReplacingAll();
        Keyspace keyspace = engine.keyspace();
        keyspace.flushAll();
        databases.forEach(keyspace::replace);
        databases.clear();
        engine.journal().recordReplacement(keyspace.keyCount());
        engine.afterBackgroundChanges();
    }

    /** Frees what has not been installed. */
    public void discard() {
        discarded = true;
        databases.values().forEach(Database::retire);
        databases.clear();
    }
}
