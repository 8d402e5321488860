package dev.mortise.engine.commands;

import static dev.mortise.engine.EngineCall.handler;

import dev.mortise.api.Arguments;
import dev.mortise.api.Bytes;
import dev.mortise.api.CommandException;
import dev.mortise.api.DataType;
import dev.mortise.api.Registry;
import dev.mortise.api.spi.Opaque;
import dev.mortise.engine.EngineCall;
import dev.mortise.engine.Session;
import dev.mortise.engine.keyspace.Keyspace;
import dev.mortise.engine.keyspace.RedisObject;
import dev.mortise.engine.keyspace.ValueLedger;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;

/** {@code MEMORY} and {@code INFO memory}: what the data takes, by the types' own estimates. */
final class MemoryCommands {
    private MemoryCommands() {}

    static void register(Registry registry, Keyspace keyspace) {
        ValueLedger ledger = keyspace.ledger();
        registry.command("MEMORY STATS")
                .summary("Says what the memory is used for.")
                .run(handler(MemoryCommands::statistics));
        registry.read("MEMORY USAGE")
                .key("key")
                .syntax("[SAMPLES count:integer]")
                .summary("Estimates the bytes that a key and its value take.")
                .run(handler(MemoryCommands::usage));
        registry.info("memory", info -> {
            info.addBytes("used_memory", ledger.usedMemory());
            info.add("mem_fragmentation_bytes", ledger.unusedPageMemory());
            info.addBytes("used_memory_peak", ledger.peakMemory());
            info.add(
                    "mem_fragmentation_ratio",
                    String.format(
                            Locale.ROOT,
                            "%.2f",
                            1 + (double) ledger.unusedPageMemory() / Math.max(1 << 20, ledger.usedMemory())));
            info.add("used_memory_dataset", datasetBytes(keyspace));
            info.add("used_memory_overhead", ledger.usedMemory() - datasetBytes(keyspace));
            keyspace.types().all().stream()
                    .filter(type -> keyspace.memoryOf(type) > 0)
                    .forEach(type -> info.add("used_memory_type_" + label(type), keyspace.memoryOf(type)));
            info.add("lazyfree_pending_objects", ledger.backgroundBacklog());
            info.add("mem_allocator", "jvm");
        });
    }

    private static long datasetBytes(Keyspace keyspace) {
        return keyspace.types().all().stream().mapToLong(keyspace::memoryOf).sum();
    }

    private static String label(DataType<?> type) {
        return type == Opaque.TYPE ? "opaque" : type.name();
    }

    private static void statistics(EngineCall call) {
        Keyspace keyspace = call.engine().keyspace();
        ValueLedger ledger = keyspace.ledger();
        Map<String, Long> fields = new LinkedHashMap<>();
        fields.put("peak.allocated", ledger.peakMemory());
        fields.put("total.allocated", ledger.usedMemory());
        fields.put(
                "clients.normal",
                call.engine().clients().all().stream()
                        .mapToLong(Session::bufferedBytes)
                        .sum());
        fields.put("overhead.total", ledger.usedMemory() - datasetBytes(keyspace));
        fields.put("keys.count", keyspace.keyCount());
        fields.put("keys.bytes-per-key", ledger.usedMemory() / Math.max(1, keyspace.keyCount()));
        fields.put("dataset.bytes", datasetBytes(keyspace));
        keyspace.types().all().forEach(type -> fields.put("dataset.bytes." + label(type), keyspace.memoryOf(type)));
        fields.put("fragmentation.bytes", ledger.unusedPageMemory());
        call.reply().map(fields.size());
        fields.forEach((name, value) -> Replies.field(call.reply(), name, value));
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
