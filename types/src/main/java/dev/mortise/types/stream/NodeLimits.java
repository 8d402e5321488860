package dev.mortise.types.stream;

import dev.mortise.api.Registry;
import dev.mortise.api.Setting;
import java.util.function.Supplier;

/** When a node is full. For both settings, 0 is no limit. */
record NodeLimits(Supplier<Integer> maxEntries, Supplier<Long> maxBytes) {
    /** Bounds an entry, and so a node, well within a Java array. */
    static final int MAX_ENTRY_LENGTH = 1 << 30;

    static NodeLimits register(Registry registry) {
        return new NodeLimits(
                registry.setting(Setting.integer("stream-node-max-entries", 100, 0, Integer.MAX_VALUE)),
                registry.setting(Setting.memory("stream-node-max-bytes", 4096)));
    }

    boolean admit(StreamNode node, long entryLength) {
        int entries = maxEntries.get();
        long bytes = maxBytes.get();
        return (entries == 0 || node.slotCount() < entries)
                && node.usedBytes() + entryLength < (bytes == 0 ? MAX_ENTRY_LENGTH : Math.min(bytes, MAX_ENTRY_LENGTH));
    }

    /** The most entries that an approximate trim removes, unless it has a {@code LIMIT}. */
    long trimLimit() {
        return maxEntries.get() == 0 ? 10_000 : Math.min(100L * maxEntries.get(), 1_000_000);
    }
}
