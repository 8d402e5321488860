package dev.mortise.server.config;

import java.util.regex.Pattern;

/** The settings of Redis 8 and Valkey 9 that Mortise does not have. A config file may name them, unless it asks for a protection. */
final class ForeignSettings {
    private static final Pattern HARMLESS = Pattern.compile("""
            active-defrag-.* | activedefrag | active-expire-effort | activerehashing | always-show-logo | aof-load-.* | aof-timestamp-enabled
            | (aof-rewrite|rdb-save)-incremental-fsync | .*[-_]cpulist | array-.* | availability-zone | bind-source-addr | cluster-.*
            | commandlog-.* | crash-.* | daemonize | disable-thp | dual-channel-replication-enabled | dynamic-hz | hz
            | enable-(debug-command|protected-configs) | extended-redis-compatibility | hash-seed | hide-user-data-from-log
            | ignore-warnings | import-mode | io-threads-do-reads | jemalloc-bg-thread | key-memory-histograms | latency-tracking.*
            | lazyfree-lazy-.* | locale-collate | log-format | log-timestamp-format | lookahead
            | max-new-(tls-)?connections-per-cycle | maxmemory-eviction-tenacity | mptcp
            | no-appendfsync-on-rewrite | oom-score-adj.* | prefetch-batch-max-size | proc-title-template | set-proc-title
            | propagation-error-behavior | rdb-del-sync-files | rdb-version-check | rdbchecksum | rdbcompression | rdma-.*
            | repl-(disable-tcp-nodelay|diskless-load|diskless-sync|diskless-sync-max-replicas|mptcp)
            | (replica|slave)-(announced|full-sync-buffer-limit|ignore-disk-write-errors|ignore-maxmemory|lazy-flush|read-only)
            | sanitize-dump-payload | shutdown-on-sig(int|term) | slot-migration-.* | slowlog-entry-max-.* | socket-mark-id
            | supervised | syslog-.* | vset-.* | appenddirname | appendfilename
            | tls-(auth-clients-user|auto-reload-interval|ca-cert-dir|cluster|dh-params-file|prefer-server-ciphers|session-.*)
            """, Pattern.COMMENTS);

    private ForeignSettings() {}

    /** Returns whether a directive can be passed over, or throws if a start without it would not be what the operator believes. */
    static boolean canBeIgnored(Directive directive) {
        String value = directive.value();
        String danger = switch (directive.name()) {
            case "rename-command" -> "the command would stay under its own name. Forbid it with an ACL rule instead";

            case "cluster-enabled" -> value.equalsIgnoreCase("no") ? null : "Mortise has no cluster mode";

            case "appenddirname", "appendfilename" ->
                value.equals(directive.name().equals("appenddirname") ? "appendonlydir" : "appendonly.aof")
                        ? null
                        : "a log under that name would be ignored. Convert it with 'mortise convert', and remove the line";
            case "shutdown-on-sigint", "shutdown-on-sigterm" ->
                value.matches("(?i).*\\bsave\\b.*")
                        ? "a stop saves only if there are save points. Set 'save' instead"
                        : null;
            case "tls-auth-clients-user" ->
                value.equalsIgnoreCase("off")
                        ? null
                        : "clients would be the default user, whatever their certificates say. Have them use AUTH";
            default -> null;
        };
        if (danger != null) {
            throw directive.refused(danger);
        }
        return HARMLESS.matcher(directive.name()).matches();
    }
}
