package dev.mortise.server;

import dev.mortise.api.Registry;
import dev.mortise.engine.Engine;
import dev.mortise.engine.Session;
import dev.mortise.engine.keyspace.ValueLedger;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryUsage;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** {@code MEMORY DOCTOR} and {@code MALLOC-STATS}: the memory in words, for a person to read. */
final class MemoryReports {
    /** Less waste than this is not worth an operator's time. */
    private static final long NOTABLE_BYTES = 32 << 20;

    private MemoryReports() {}

    static void register(Registry registry, Engine engine) {
        registry.command("MEMORY DOCTOR")
                .summary("Sums the use of memory up in words, and names what stands out.")
                .run(call -> call.reply().verbatim(diagnosis(engine)));
        registry.command("MEMORY MALLOC-STATS")
                .summary("Describes the JVM's memory pools and collectors.")
                .run(call -> call.reply().verbatim(allocator()));
    }

    private static String diagnosis(Engine engine) {
        ValueLedger ledger = engine.keyspace().ledger();
        List<String> findings = findings(engine, ledger);
        return "Keys and values take " + megabytes(ledger.usedMemory()) + ", and took "
                + megabytes(ledger.peakMemory()) + " at their peak. The heap may grow to "
                + megabytes(Runtime.getRuntime().maxMemory()) + ".\n"
                + (findings.isEmpty() ? "Nothing stands out." : String.join("\n", findings)) + "\n";
    }

    private static List<String> findings(Engine engine, ValueLedger ledger) {
        long used = ledger.usedMemory();
        long notable = Math.max(NOTABLE_BYTES, used / 2);
        long buffered = engine.clients().all().stream()
                .mapToLong(Session::bufferedBytes)
                .sum();
        List<String> findings = new ArrayList<>();
        if (engine.maxMemory() > 0 && used > 0.9 * engine.maxMemory()) {
            findings.add(
                    "The data is above 90% of maxmemory. At the limit, maxmemory-policy evicts keys or refuses writes.");
        }
        if (ledger.heldMemory() > ValueLedger.MAX_CACHE_BYTES) {
            findings.add("The data is above three quarters of what this heap can hold. A larger -Xmx makes room.");
        }
        if (ledger.peakMemory() - used > notable) {
            findings.add("The data is well below its peak. If the process is still large, MEMORY PURGE shrinks it.");
        }
        if (ledger.unusedPageMemory() > notable) {
            findings.add("The pages of records have " + megabytes(ledger.unusedPageMemory())
                    + " of free room. Sparse ones are emptied in the background, except during a snapshot.");
        }
        if (buffered > notable) {
            findings.add("Clients' buffers take " + megabytes(buffered) + ". CLIENT LIST shows whose they are.");
        }
        return findings;
    }

    private static String allocator() {
        StringBuilder text = new StringBuilder("The JVM allocates all memory. Sizes are in bytes.\n");
        for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
            MemoryUsage usage = pool.getUsage();
            text.append("Pool " + pool.getName() + ": " + usage.getUsed() + " used, " + usage.getCommitted()
                    + " committed\n");
        }
        for (BufferPoolMXBean pool : ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class)) {
            text.append("Buffers " + pool.getName() + ": " + pool.getMemoryUsed() + " used\n");
        }
        for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans()) {
            text.append("Collector " + collector.getName() + ": " + collector.getCollectionCount() + " runs, "
                    + collector.getCollectionTime() + " ms\n");
        }
        return text.toString();
    }

    private static String megabytes(long bytes) {
        return String.format(Locale.ROOT, "%.1f MB", (double) bytes / (1 << 20));
    }
}
