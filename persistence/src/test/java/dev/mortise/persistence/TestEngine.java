package dev.mortise.persistence;

import dev.mortise.api.RdbDialect;
import dev.mortise.api.spi.Request;
import dev.mortise.engine.Engine;
import dev.mortise.engine.ObjectReplies;
import dev.mortise.engine.Session;
import dev.mortise.engine.Transaction;
import dev.mortise.engine.catalog.Catalog;
import dev.mortise.engine.commands.EngineCommands;
import dev.mortise.engine.keyspace.Database;
import dev.mortise.rdb.ValueCodec;
import dev.mortise.types.BuiltInTypes;
import java.time.Instant;
import java.util.HexFormat;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** An engine with strings and bags, and a clock that the test advances. */
final class TestEngine {
    static final int DATABASES = 3;

    final BagModule bags = new BagModule();
    final Engine engine;
    long now = 1_800_000_000_000L;
    private final Session session;
    private final Transaction transaction;

    TestEngine() {
        Catalog catalog = new Catalog(setting -> {});
        engine = new Engine(catalog, DATABASES, new RdbDumper(catalog), () -> Instant.ofEpochMilli(now));
        EngineCommands.register(engine);
        BuiltInTypes.register(catalog.builtIns());
        catalog.load(bags, "");
        session = engine.openSession();
        transaction = new Transaction(session);
    }

    Object call(Object... words) {
        ObjectReplies replies = new ObjectReplies();
        session.execute(transaction, Request.of(words), replies);
        return replies.result();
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
