package dev.mortise.persistence;

import dev.mortise.api.CommandException;
import dev.mortise.api.RdbDialect;
import dev.mortise.api.spi.Request;
import dev.mortise.engine.Durability;
import dev.mortise.engine.Engine;
import dev.mortise.engine.ObjectReplies;
import dev.mortise.engine.Outcome;
import dev.mortise.engine.Session;
import dev.mortise.engine.Transaction;
import dev.mortise.engine.catalog.Catalog;
import dev.mortise.engine.commands.EngineCommands;
import dev.mortise.engine.keyspace.Database;
import dev.mortise.persistence.disk.Disk;
import dev.mortise.persistence.disk.StorageException;
import dev.mortise.rdb.ValueCodec;
import dev.mortise.types.BuiltInTypes;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** An engine with strings and bags, and a clock that the test advances. */
final class TestEngine {
    static final int DATABASES = 3;

    final BagModule bags = new BagModule();
    final Engine engine;
    volatile long now = 1_800_000_000_000L;
    private final Session session;
    private final Transaction transaction;

    private Durability durability = position -> true;

    TestEngine() {
        this(Map.of());
    }

    TestEngine(Map<String, String> settings) {
        Catalog catalog = new Catalog(
                value -> Optional.ofNullable(settings.get(value.setting().name()))
                        .ifPresent(text -> value.prepare(text).run()));
        engine = new Engine(catalog, DATABASES, new RdbDumper(catalog), () -> Instant.ofEpochMilli(now));
        EngineCommands.register(engine);
        BuiltInTypes.register(catalog.builtIns());
        catalog.install(List.of(Catalog.declare(bags, "", List.of(), value -> {})));
        session = engine.openSession();
        transaction = new Transaction(session);
    }

    synchronized void advance(long millis) {
        now += millis;
    }

    /** Loads the directory that the settings name. */
    Persistence open(Disk disk) {
        Persistence persistence = new Persistence(engine, disk, true);
        engine.catalog().install(engine.catalog().modules());
        try {
            persistence.open(true);
        } catch (StorageException e) {
            persistence.close();
            throw e;
        }
        durability = persistence;
        return persistence;
    }

    Object call(Object... words) {
        ObjectReplies replies = new ObjectReplies();
        Outcome outcome = session.execute(transaction, Request.of(words), replies);
        if (!durability.commit(outcome.logPosition()) && outcome.writeReplies() != null) {
            return new CommandException(Durability.OUTCOME_UNKNOWN);
        }
        return (outcome.laterReply() == null
                        ? replies
                        : (ObjectReplies) outcome.laterReply().join().reply())
                .result();
    }

    /** Every record, expired or not. */
    Map<String, String> state() {
        Map<String, String> state = new TreeMap<>();
        IntStream.range(0, DATABASES).forEach(number -> {
            Database database = engine.keyspace().database(number);
            database.scan(
                    0,
                    Integer.MAX_VALUE,
                    object -> state.put(
                            number + "/" + object.key(),
                            object.deadline() + " "
                                    + HexFormat.of()
                                            .formatHex(ValueCodec.dump(database.value(object), RdbDialect.REDIS))));
        });
        return state;
    }
}
