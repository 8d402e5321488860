package dev.mortise.engine;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.mortise.api.CommandException;
import dev.mortise.api.DataType;
import dev.mortise.api.MalformedDataException;
import dev.mortise.api.spi.ModuleData;
import dev.mortise.api.spi.Opaque;
import dev.mortise.api.spi.Request;
import dev.mortise.api.spi.TypedValue;
import dev.mortise.engine.catalog.Catalog;
import dev.mortise.engine.keyspace.ValueLedger;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The state that modules keep apart from keys. It is opaque while its module is not loaded. Guarded by the engine's lock. */
public final class ModuleStates {
    private record Slot(String typeName, boolean afterKeys) {}

    private final Catalog catalog;
    private final ValueDumper dumper;
    private final Map<Slot, TypedValue<?>> states = new LinkedHashMap<>();

    ModuleStates(Catalog catalog, ValueDumper dumper) {
        this.catalog = catalog;
        this.dumper = dumper;
    }

    /** Returns null for a state that has never been changed, unless it is wanted for a change. */
    <T> @Nullable T get(DataType<T> type, boolean toChange) {
        Slot slot = new Slot(type.name(), false);
        TypedValue<?> state = states.get(slot);
        if (state == null ? catalog.stateType(type.name()) != type : state.type() != type) {
            throw new IllegalStateException(
                    "type '" + type + "' is not that of a module's state; pass it to Registry.state");
        }
        if (state == null && toChange) {
            state = new TypedValue<>(type, type.create());
            states.put(slot, state);
        }
        @SuppressWarnings("unchecked")
        T value = state == null ? null : (T) state.value();
        return value;
    }

    /** Takes saved data in place of what there is, or throws {@link MalformedDataException}. */
    public void load(ModuleData data) {
        put(new Slot(data.value().typeName(), data.afterKeys()), open(data));
    }

    private void put(Slot slot, TypedValue<?> state) {
        TypedValue<?> old = states.put(slot, state);
        if (old != null) {
            ValueLedger.free(old);
        }
    }

    private TypedValue<?> open(ModuleData data) {
        DataType<?> type =
                data.afterKeys() ? null : catalog.stateType(data.value().typeName());
        return dumper.open(type == null ? Opaque.TYPE : type, data.value());
    }

    ModuleData save(DataType<?> type) {
        return save(new Slot(type.name(), false));
    }

    public List<ModuleData> saveAll() {
        return states.keySet().stream().map(this::save).toList();
    }

    private ModuleData save(Slot slot) {
        try {
            return new ModuleData(dumper.sealChecked(requireNonNull(states.get(slot))), slot.afterKeys);
        } catch (RuntimeException | Error e) {
            throw new CommandException("ERR the module state of type '" + slot.typeName + "' cannot be saved: " + e);
        }
    }

    /** Converts the states to the types that the catalog has now, and returns what puts them in place. */
    Runnable prepareConversion(boolean mayTurnOpaque, List<TypedValue<?>> made) {
        Map<Slot, TypedValue<?>> converted = new HashMap<>();
        states.forEach((slot, state) -> {
            DataType<?> wanted =
                    requireNonNullElse(slot.afterKeys ? null : catalog.stateType(slot.typeName), Opaque.TYPE);
            if (wanted == Opaque.TYPE && wanted != state.type() && !mayTurnOpaque) {
                throw new CommandException("ERR the new version has no state of type '" + slot.typeName
                        + "'. To keep it opaque, unload the module first");
            }
            if (wanted != state.type()) {
                made.add(dumper.open(wanted, dumper.seal(state)));
                converted.put(slot, made.getLast());
            }
        });
        return () -> converted.forEach(this::put);
    }

    /** Takes saved data in place of every state, or throws {@link MalformedDataException} and changes nothing. */
    void replaceAll(List<ModuleData> all) {
        Map<Slot, TypedValue<?>> opened = new LinkedHashMap<>();
        all.forEach(data -> opened.put(new Slot(data.value().typeName(), data.afterKeys()), open(data)));
        clear();
        states.putAll(opened);
    }

    void clear() {
        states.values().forEach(ValueLedger::free);
        states.clear();
    }

    /** The command that gives a replay this data. */
    public static Request command(ModuleData data) {
        Opaque value = data.value();
        return Request.of(
                "MODULE", "RESTORESTATE", value.typeName(), value.version(), data.afterKeys() ? 1 : 0, value.fields());
    }
}
