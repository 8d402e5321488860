package dev.mortise.engine;

import dev.mortise.api.InfoFields;

/** Counters for {@code INFO stats}, guarded by the engine's lock. */
public final class Statistics {
    long commands;
    long errorReplies;
    long expiredKeys;
    long keyspaceHits;
    long keyspaceMisses;

    public void addTo(InfoFields info) {
        info.add("total_commands_processed", commands);
        info.add("expired_keys", expiredKeys);
        info.add("keyspace_hits", keyspaceHits);
        info.add("keyspace_misses", keyspaceMisses);
        info.add("total_error_replies", errorReplies);
    }
}
