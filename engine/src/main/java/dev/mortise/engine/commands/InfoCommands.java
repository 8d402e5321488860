package dev.mortise.engine.commands;

import static dev.mortise.api.CommandFlag.FAST;
import static dev.mortise.api.CommandFlag.LOADING;
import static dev.mortise.engine.EngineCall.handler;

import dev.mortise.api.Bytes;
import dev.mortise.api.CommandFlag;
import dev.mortise.api.InfoFields;
import dev.mortise.api.Registry;
import dev.mortise.api.Reply;
import dev.mortise.engine.Engine;
import dev.mortise.engine.EngineCall;
import dev.mortise.engine.catalog.Command;
import dev.mortise.engine.keyspace.Database;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.LongStream;

/** Commands that describe the server, and the engine's own lines of {@code INFO}. */
final class InfoCommands {
    /** The Redis whose commands a client may count on. Clients choose features by this number. */
    static final String REDIS_VERSION = "7.2.0";

    private static final Set<String> NOT_BY_DEFAULT = Set.of("commandstats", "latencystats");

    private InfoCommands() {}

    static void register(Registry registry, Engine engine) {
        registry.command("INFO")
                .syntax("[section...]")
                .flags(LOADING, CommandFlag.DANGEROUS)
                .summary("Describes the server.")
                .run(handler(InfoCommands::info));
        registry.command("TIME")
                .flags(FAST, LOADING)
                .summary("Returns the server's time, in seconds and microseconds.")
                .run(handler(InfoCommands::time));

        registry.command("LATENCY HISTOGRAM")
                .syntax("[command...]")
                .flags(CommandFlag.ADMIN, LOADING)
                .summary("Returns how long the calls of commands took.")
                .run(handler(InfoCommands::histograms));
        registry.info("server", info -> {
            info.add(
                    "server_time_usec",
                    ChronoUnit.MICROS.between(Instant.EPOCH, engine.clock().instant()));
            info.add("redis_version", REDIS_VERSION);
            info.add("redis_mode", "standalone");
        });

        registry.info(
                "clients",
                info -> info.add(
                        "blocked_clients",
                        engine.waiters().count()
                                + engine.clients().all().stream()
                                        .filter(session -> session.profile().isHeld)
                                        .count()));
        registry.info("clients", engine.waiters()::describe);
        registry.info("stats", engine.statistics()::describeTotals);
        registry.info("commandstats", engine.statistics()::describeCommands);
        registry.info("errorstats", engine.statistics()::describeErrors);
        registry.info("latencystats", engine.statistics()::describeLatencies);
        registry.info(
                "modules",
                info -> engine.catalog()
                        .modules()
                        .forEach(module -> info.add(
                                "module",
                                "name=" + module.name() + ",ver=" + module.version()
                                        + ",api=1,filters=0,usedby=[],using=[],options=[]")));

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

    private static void histograms(EngineCall call) {
        List<Bytes> names = call.args().next(call.args().remaining());
        List<Command> commands = call.engine()
                .catalog()
                .commands()
                .withSubcommands()
                .filter(command -> command.counters().durations().total() > 0)
                .filter(command -> names.isEmpty()
                        || names.stream()
                                .anyMatch(name -> name.is(command.name())
                                        || name.is(command.name().replaceFirst("\\|.*", ""))))
                .toList();
        Reply reply = call.reply();
        reply.map(commands.size());
        for (Command command : commands) {
            Map<Long, Long> steps = command.counters().durations().cumulative();
            reply.text(command.name());
            reply.map(2);
            Replies.field(reply, "calls", command.counters().durations().total());
            reply.text("histogram_usec");
            reply.map(steps.size());
            steps.forEach((micros, count) -> LongStream.of(micros, count).forEach(reply::integer));
        }
    }

    private static void time(EngineCall call) {
        Instant now = call.engine().journal().isInTransaction()
                ? Instant.ofEpochMilli(call.now())
                : call.engine().clock().instant();
        call.reply().array(2);
        call.reply().bulk(Bytes.of(now.getEpochSecond()));
        call.reply().bulk(Bytes.of(now.getNano() / 1000));
    }
}
