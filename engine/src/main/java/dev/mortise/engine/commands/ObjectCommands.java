package dev.mortise.engine.commands;

import static dev.mortise.engine.EngineCall.handler;

import dev.mortise.api.CommandException;
import dev.mortise.api.DataType;
import dev.mortise.api.Handler;
import dev.mortise.api.Registry;
import dev.mortise.engine.EngineCall;
import dev.mortise.engine.keyspace.RedisObject;
import dev.mortise.engine.keyspace.SharedValue;
import dev.mortise.engine.keyspace.Usage;
import java.util.function.BiConsumer;

/** {@code OBJECT}: what a key's {@link RedisObject} says. Looking is not a use of the key. */
final class ObjectCommands {
    private ObjectCommands() {}

    static void register(Registry registry) {
        registry.read("OBJECT ENCODING")
                .key("key")
                .summary("Names the form in which a value is kept.")
                .run(withObject(ObjectCommands::encoding));
        registry.read("OBJECT REFCOUNT")
                .key("key")
                .summary("Counts the keys and snapshots that share a value.")
                .run(withObject(ObjectCommands::referenceCount));
        registry.read("OBJECT IDLETIME")
                .key("key")
                .summary("Returns the seconds since a key was last used.")
                .run(withObject((call, object) ->
                        call.reply().integer(usage(call, false).idleSeconds(object, call.now()))));
        registry.read("OBJECT FREQ")
                .key("key")
                .summary("Returns a key's logarithmic count of uses.")
                .run(withObject(
                        (call, object) -> call.reply().integer(usage(call, true).frequency(object, call.now()))));
    }

    private static Handler withObject(BiConsumer<EngineCall, RedisObject> action) {
        return handler(call -> {
            RedisObject object = call.keys().find(call.args().next());
            if (object == null) {
                call.reply().nil();
            } else {
                action.accept(call, object);
            }
        });
    }

    private static Usage usage(EngineCall call, boolean byFrequency) {
        Usage usage = call.engine().keyspace().usage();
        if (usage.isByFrequency() != byFrequency) {
            throw new CommandException(
                    "ERR An LFU maxmemory policy is "
                            + (byFrequency ? "not selected, access frequency" : "selected, idle time")
                            + " not tracked. Please note that when switching between policies at runtime LRU and LFU data will take some time to adjust.");
        }
        return usage;
    }

    private static void encoding(EngineCall call, RedisObject object) {
        DataType<?> type = call.engine().keyspace().types().typeOf(object);
        call.reply().text(type.encodings().get(object.encodingTag()).name());
    }

    private static void referenceCount(EngineCall call, RedisObject object) {
        SharedValue shared = call.keys().database().shared(object);
        call.reply().integer(shared == null ? 1 : shared.references());
    }
}
