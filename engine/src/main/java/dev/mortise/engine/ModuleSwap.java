package dev.mortise.engine;

import static java.util.Objects.requireNonNull;

import dev.mortise.api.Bytes;
import dev.mortise.api.CommandException;
import dev.mortise.api.DataType;
import dev.mortise.api.MalformedDataException;
import dev.mortise.api.spi.Opaque;
import dev.mortise.api.spi.TypedValue;
import dev.mortise.engine.catalog.Catalog;
import dev.mortise.engine.catalog.LoadedModule;
import dev.mortise.engine.keyspace.Contents;
import dev.mortise.engine.keyspace.Database;
import dev.mortise.engine.keyspace.RedisObject;
import dev.mortise.engine.keyspace.SharedValue;
import dev.mortise.engine.keyspace.Usage;
import dev.mortise.engine.keyspace.ValueLedger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Changes an engine's modules, and converts the values of their types: all of it or nothing, in one hold of the lock. */
public final class ModuleSwap {
    private record Converted(int database, Bytes key, Contents contents) {}

    private final Engine engine;
    private final Catalog catalog;
    private final List<LoadedModule> removed;
    private final List<LoadedModule> added;
    private final List<Converted> converted = new ArrayList<>();
    private final List<TypedValue<?>> made = new ArrayList<>();

    /** Keys that share an object go on sharing one. */
    private final IdentityHashMap<SharedValue, Contents> byObject = new IdentityHashMap<>();

    private ModuleSwap(Engine engine, List<LoadedModule> removed, List<LoadedModule> added) {
        this.engine = engine;
        this.catalog = engine.catalog();
        this.removed = removed;
        this.added = added;
    }

    /**
     * Call it under the lock while no snapshot runs, and while the log has no command of the modules to remove.
     *
     * @throws CommandException or {@link IllegalArgumentException}, with the cause
     */
    public static void run(Engine engine, List<LoadedModule> removed, List<LoadedModule> added) {
        new ModuleSwap(engine, removed, added).swap();
    }

    private void swap() {
        List<LoadedModule> before = catalog.modules();
        catalog.install(Stream.concat(before.stream().filter(module -> !removed.contains(module)), added.stream())
                .toList());
        Runnable storeStates;
        try {
            convertKeys();
            storeStates = engine.states().prepareConversion(added.isEmpty(), made);
        } catch (RuntimeException | Error e) {
            converted.clear();
            byObject.clear();
            made.forEach(ValueLedger::free);
            catalog.install(before);
            catalog.dropOtherTypes();
            throw e;
        }
        removed.forEach(module -> engine.waiters()
                .unblockAll(
                        module,
                        "UNBLOCKED the module '" + module.name() + "' was "
                                + (added.isEmpty() ? "unloaded" : "replaced")));
        converted.forEach(this::store);
        storeStates.run();
        engine.tracking().changedAll();
        catalog.dropOtherTypes();
        engine.journal().recordConversion(made.size());
        engine.keyspace().ledger().freeUnreferenced();
    }

    private void convertKeys() {
        Set<DataType<?>> outdated = new HashSet<>();
        removed.forEach(module -> outdated.addAll(module.types()));
        Map<String, DataType<?>> successors = new HashMap<>();
        added.forEach(module -> module.types().forEach(type -> successors.put(type.name(), type)));
        outdated.removeAll(successors.values());
        if (!successors.isEmpty()) {
            outdated.add(Opaque.TYPE);
        }
        for (int number = 0; number < engine.keyspace().databaseCount(); number++) {
            Database database = engine.keyspace().database(number);
            int databaseNumber = number;
            if (database.kinds().stream().anyMatch(kind -> outdated.contains(kind.type()))) {
                database.scan(0, Integer.MAX_VALUE, object -> {
                    DataType<?> type = catalog.types().typeOf(object);
                    DataType<?> successor = outdated.contains(type)
                            ? successors.getOrDefault(database.typeName(object), Opaque.TYPE)
                            : type;
                    if (successor != type) {
                        converted.add(new Converted(
                                databaseNumber, object.key().copy(), convert(database, object, successor)));
                    }
                });
            }
        }
    }

    private Contents convert(Database database, RedisObject object, DataType<?> successor) {
        String refusal = "ERR the key " + object.key().quoted() + " of type '" + database.typeName(object) + "' ";
        if (successor == Opaque.TYPE && !added.isEmpty()) {
            throw new CommandException(
                    refusal
                            + "has no type in the new version. Is registry.type(...) missing? To keep such keys opaque, unload the module first");
        }
        SharedValue shared = database.shared(object);
        Contents contents = shared == null ? null : byObject.get(shared);
        try {
            if (contents == null) {
                made.add(engine.dumper().open(successor, engine.dumper().seal(database.value(object))));
                contents = engine.keyspace().encode(made.getLast());
            }
        } catch (RuntimeException | Error e) {
            throw new CommandException(
                    refusal + "cannot be converted: " + (e instanceof MalformedDataException ? e.getMessage() : e));
        }
        if (shared != null && shared.references() > 1) {
            byObject.put(shared, contents);
        }
        return contents;
    }

    private void store(Converted next) {
        Database database = engine.keyspace().database(next.database);
        int hash = Database.hash(next.key);
        RedisObject old = requireNonNull(database.find(next.key, hash));
        database.store(old, next.key, hash, next.contents, old.deadline(), Usage.NO_USE);
    }
}
