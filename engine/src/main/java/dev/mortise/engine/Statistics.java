package dev.mortise.engine;

import dev.mortise.api.InfoFields;
import dev.mortise.engine.catalog.Catalog;
import dev.mortise.engine.catalog.Command;
import dev.mortise.engine.catalog.Durations;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The counters that {@code INFO} shows and {@code CONFIG RESETSTAT} clears, guarded by the engine's lock. */
public final class Statistics {
    /** A handler may make up its codes, even from its arguments, so they are bounded in number and length. */
    private static final int MAX_ERROR_CODES = 128;

    private static final int MAX_ERROR_CODE_LENGTH = 30;
    private static final String FURTHER_ERROR_CODES = "ERRORSTATS_OVERFLOW";

    long commands;
    long expiredKeys;
    long evictedKeys;
    long keyspaceHits;
    long keyspaceMisses;

    private final Catalog catalog;
    private final Map<String, Long> errorsByCode = new TreeMap<>();
    private final List<Runnable> resetListeners = new ArrayList<>();

    Statistics(Catalog catalog) {
        this.catalog = catalog;
    }

    /** Counts a command that was let in. */
    void countCall(Command command, boolean failed) {
        commands++;
        command.counters().countCall(failed);
    }

    void countError(String reply) {
        int end = reply.indexOf(' ');
        String code = end < 0 || end > MAX_ERROR_CODE_LENGTH ? "ERR" : reply.substring(0, end);
        boolean hasRoom = errorsByCode.size() < MAX_ERROR_CODES || errorsByCode.containsKey(code);
        errorsByCode.merge(hasRoom ? code : FURTHER_ERROR_CODES, 1L, Long::sum);
    }

    /** Has counters that are kept elsewhere cleared along with these. */
    public void onReset(Runnable listener) {
        resetListeners.add(listener);
    }

    public void reset() {
        commands = expiredKeys = evictedKeys = keyspaceHits = keyspaceMisses = 0;
        errorsByCode.clear();
        everyCommand().forEach(command -> command.counters().reset());
        resetListeners.forEach(Runnable::run);
    }

    public void describeTotals(InfoFields info) {
        info.add("total_commands_processed", commands);
        info.add("expired_keys", expiredKeys);
        info.add("evicted_keys", evictedKeys);
        info.add("keyspace_hits", keyspaceHits);
        info.add("keyspace_misses", keyspaceMisses);
        info.add("total_error_replies", errorsByCode.values().stream().reduce(0L, Long::sum));
    }

    public void describeCommands(InfoFields info) {
        everyCommand()
                .filter(command -> !command.counters().isEmpty())
                .forEach(command -> info.add(
                        "cmdstat_" + command.name().replace(':', '_'),
                        command.counters().print()));
    }

    public void describeLatencies(InfoFields info) {
        everyCommand()
                .filter(command -> command.counters().durations().total() > 0)
                .forEach(command -> {
                    Durations durations = command.counters().durations();
                    info.add(
                            "latency_percentiles_usec_" + command.name().replace(':', '_'),
                            String.format(
                                    Locale.ROOT,
                                    "p50=%.3f,p99=%.3f,p99.9=%.3f",
                                    durations.microsAt(50),
                                    durations.microsAt(99),
                                    durations.microsAt(99.9)));
                });
    }

    public long commandCount() {
        return commands;
    }

    public void describeErrors(InfoFields info) {
        errorsByCode.forEach((code, count) -> info.add("errorstat_" + code, "count=" + count));
    }

    private Stream<Command> everyCommand() {
        return catalog.commands().withSubcommands();
    }
}
