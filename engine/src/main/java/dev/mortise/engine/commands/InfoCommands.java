package dev.mortise.engine.commands;

import static dev.mortise.api.CommandFlag.FAST;
import static dev.mortise.api.CommandFlag.LOADING;
import static dev.mortise.engine.EngineCall.handler;

import dev.mortise.api.Bytes;
import dev.mortise.api.InfoFields;
import dev.mortise.api.Registry;
import dev.mortise.engine.Engine;
import dev.mortise.engine.EngineCall;
import dev.mortise.engine.keyspace.Database;
import java.time.Instant;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;

/** Commands that describe the server, and the engine's own lines of {@code INFO}. */
final class InfoCommands {
    /** The Redis whose commands a client may count on. Clients choose features by this number. */
    static final String REDIS_VERSION = "7.2.0";

    private static final Set<String> NOT_BY_DEFAULT = Set.of("commandstats");

    private InfoCommands() {}

    static void register(Registry registry, Engine engine) {
        registry.command("INFO")
                .syntax("[section...]")
                .flags(LOADING)
                .summary("Describes the server.")
                .run(handler(InfoCommands::info));
        registry.command("TIME")
                .flags(FAST, LOADING)
                .summary("Returns the server's time, in seconds and microseconds.")
                .run(handler(InfoCommands::time));

        registry.info("server", info -> {
            info.add("redis_version", REDIS_VERSION);
            info.add("redis_mode", "standalone");
        });

        registry.info(
                "clients", info -> info.add("blocked_clients", engine.waiters().count()));
        registry.info("stats", engine.statistics()::describeTotals);
        registry.info("commandstats", engine.statistics()::describeCommands);
        registry.info("errorstats", engine.statistics()::describeErrors);
        registry.info("replication", info -> info.add("role", "master"));
        registry.info("cluster", info -> info.add("cluster_enabled", false));
        registry.info("keyspace", info -> describeDatabases(engine, info));
    }

    private static void info(EngineCall call) {
        Set<String> sections = new HashSet<>();
        while (call.args().hasNext()) {
            sections.add(call.args().nextString().toLowerCase(Locale.ROOT));
        }
        boolean all = sections.contains("all") || sections.contains("everything");
        boolean defaults = sections.isEmpty() || sections.contains("default");
        Predicate<String> wanted =
                section -> all || sections.contains(section) || (defaults && !NOT_BY_DEFAULT.contains(section));
        call.reply().verbatim(call.engine().catalog().info().print(wanted));
    }

    private static void describeDatabases(Engine engine, InfoFields info) {
        long now = engine.clock().millis();
        for (int number = 0; number < engine.keyspace().databaseCount(); number++) {
            Database database = engine.keyspace().database(number);
            if (database.size() > 0) {
                info.add(
                        "db" + number,
                        "keys=" + database.size() + ",expires=" + database.keysWithDeadline() + ",avg_ttl="
                                + database.averageMillisLeft(now) + ",subexpiry=" + database.keysWithPartDeadlines());
            }
        }
    }

    private static void time(EngineCall call) {
        Instant now = call.engine().clock().instant();
        call.reply().array(2);
        call.reply().bulk(Bytes.of(now.getEpochSecond()));
        call.reply().bulk(Bytes.of(now.getNano() / 1000));
    }
}
