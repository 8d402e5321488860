package dev.mortise.engine.commands;

import static dev.mortise.engine.EngineCall.handler;

import dev.mortise.api.Arguments;
import dev.mortise.api.Bytes;
import dev.mortise.api.CommandFlag;
import dev.mortise.api.Glob;
import dev.mortise.api.Registry;
import dev.mortise.api.ScanOptions;
import dev.mortise.engine.EngineCall;
import dev.mortise.engine.keyspace.Database;
import dev.mortise.engine.keyspace.RedisObject;
import java.util.ArrayList;
import java.util.List;

/** Listing the keys of a database. */
final class ScanCommands {
    private static final int MAX_DRAWS = 100;

    private ScanCommands() {}

    static void register(Registry registry) {
        registry.read("KEYS")
                .flags(CommandFlag.DANGEROUS)
                .syntax("pattern:pattern")
                .summary("Lists all keys that match a pattern.")
                .run(handler(ScanCommands::keys));
        registry.read("SCAN")
                .syntax(ScanOptions.SYNTAX + " [TYPE type]")
                .summary("Lists keys, a few at each call.")
                .run(handler(ScanCommands::scan));
        registry.read("RANDOMKEY").summary("Returns a key at random.").run(handler(ScanCommands::randomKey));
    }

    private static void keys(EngineCall call) {
        Bytes pattern = call.args().next();
        long now = call.now();
        call.reply().beginArray();
        call.keys().database().scan(0, Integer.MAX_VALUE, object -> {
            if (!object.isExpired(now) && Glob.matches(pattern, object.key())) {
                call.reply().bulk(object.key());
            }
        });
        call.reply().endArray();
    }

    private static void scan(EngineCall call) {
        Arguments args = call.args();
        List<Bytes> typeNames = new ArrayList<>();
        ScanOptions options = ScanOptions.read(
                ScanOptions.readCursor(args), args, () -> args.nextIs("TYPE") && typeNames.add(args.next()));
        Bytes typeName = typeNames.isEmpty() ? null : typeNames.getLast();
        Database database = call.keys().database();
        long now = call.now();
        List<Bytes> keys = new ArrayList<>();
        long next = database.scan(options.cursor(), options.count(), object -> {
            boolean typeMatches = typeName == null || typeName.is(database.typeName(object));
            if (typeMatches && !object.isExpired(now) && options.matches(object.key())) {
                keys.add(object.key());
            }
        });
        ScanOptions.reply(call.reply(), next, keys);
    }

    /** An expired key that is drawn is deleted, so the loop ends. Where it is only hidden, one of those will do in the end. */
    private static void randomKey(EngineCall call) {
        Database database = call.keys().database();
        RedisObject object = database.random(call.random());
        long draws = call.engine().mayChangeByItself() ? Long.MAX_VALUE : MAX_DRAWS;
        while (object != null && draws-- > 0 && !call.keys().exists(object.key())) {
            object = database.random(call.random());
        }
        call.reply().bulk(object == null ? null : object.key());
    }
}
