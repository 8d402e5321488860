package dev.mortise.engine.commands;

import static dev.mortise.engine.EngineCall.handler;

import dev.mortise.api.Arguments;
import dev.mortise.api.Bytes;
import dev.mortise.api.CommandException;
import dev.mortise.api.Registry;
import dev.mortise.engine.EngineCall;
import dev.mortise.engine.keyspace.RedisObject;
import dev.mortise.engine.keyspace.ValueLedger;

/** {@code MEMORY USAGE} and {@code INFO memory}: what the data takes, by the types' own estimates. */
final class MemoryCommands {
    private MemoryCommands() {}

    static void register(Registry registry, ValueLedger ledger) {
        registry.read("MEMORY USAGE")
                .key("key")
                .syntax("[SAMPLES count:integer]")
                .summary("Estimates the bytes that a key and its value take.")
                .run(handler(MemoryCommands::usage));
        registry.info("memory", info -> {
            info.addBytes("used_memory", ledger.usedMemory());
            info.add("mem_fragmentation_bytes", ledger.unusedPageMemory());
            info.addBytes("used_memory_peak", ledger.peakMemory());
            info.add("maxmemory_policy", "noeviction");
            info.add("mem_allocator", "jvm");
        });
    }

    /** A type knows the size of a whole value, so there is nothing to sample. */
    private static void usage(EngineCall call) {
        Arguments args = call.args();
        Bytes key = args.next();
        while (args.hasNext()) {
            if (!args.nextIs("SAMPLES") || args.nextLong() < 0) {
                throw CommandException.syntax();
            }
        }
        RedisObject object = call.keys().find(key);
        if (object == null) {
            call.reply().nil();
        } else {
            call.reply().integer(call.keys().database().memoryOf(object));
        }
    }
}
