package dev.mortise.benchmarks.race;

/**
 * Commands that are sent exactly once, to load a suite's data.
 *
 * @param items what memory is divided by; it differs from {@code commands} when a command adds several
 */
record Fill(String name, long items, int commands, int connections, int pipeline, CommandGenerator generator) {
    Fill with(CommandGenerator other) {
        return new Fill(name, items, commands, connections, pipeline, other);
    }

    /** A fill in which each command adds one item. */
    Fill(String name, int items, int connections, int pipeline, CommandGenerator generator) {
        this(name, items, items, connections, pipeline, generator);
    }
}
