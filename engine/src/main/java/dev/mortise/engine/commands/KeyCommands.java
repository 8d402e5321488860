package dev.mortise.engine.commands;

import static dev.mortise.api.CommandFlag.FAST;
import static dev.mortise.api.CommandFlag.SHRINKS;
import static dev.mortise.engine.EngineCall.handler;

import dev.mortise.api.Arguments;
import dev.mortise.api.Bytes;
import dev.mortise.api.Call;
import dev.mortise.api.CommandException;
import dev.mortise.api.KeyUse;
import dev.mortise.api.Registry;
import dev.mortise.engine.EngineCall;
import dev.mortise.engine.KeyAccess;
import dev.mortise.engine.keyspace.Database;
import dev.mortise.engine.keyspace.RedisObject;
import java.util.function.Predicate;

/** Deleting, finding and moving keys of any type. */
final class KeyCommands {
    private KeyCommands() {}

    static void register(Registry registry) {
        registry.write("DEL")
                .uses(KeyUse.WRITE)
                .flags(SHRINKS)
                .keys("key")
                .summary("Deletes keys.")
                .run(KeyCommands::delete);
        registry.write("UNLINK")
                .uses(KeyUse.WRITE)
                .keys("key")
                .flags(FAST, SHRINKS)
                .summary("Deletes keys.")
                .run(KeyCommands::delete);
        registry.read("EXISTS")
                .keys("key")
                .flags(FAST)
                .summary("Counts the keys that exist.")
                .run(call -> count(call, call.keys()::exists));
        registry.read("TOUCH")
                .keys("key")
                .flags(FAST)
                .summary("Marks keys as used, and counts those that exist.")
                .run(handler(call -> count(call, key -> touch(call, key))));
        registry.read("TYPE")
                .key("key")
                .flags(FAST)
                .summary("Names the type of a key's value.")
                .run(handler(KeyCommands::type));
        registry.write("RENAME")
                .uses(KeyUse.READ_WRITE, KeyUse.WRITE)
                .flags(SHRINKS)
                .key("key")
                .key("newkey")
                .summary("Renames a key, replacing any of the new name.")
                .run(handler(call -> rename(call, true)));
        registry.write("RENAMENX")
                .uses(KeyUse.READ_WRITE, KeyUse.WRITE)
                .key("key")
                .key("newkey")
                .flags(FAST, SHRINKS)
                .summary("Renames a key if the new name is free.")
                .run(handler(call -> rename(call, false)));
        registry.write("COPY")
                .uses(KeyUse.READ, KeyUse.WRITE)
                .key("source")
                .key("destination")
                .syntax("[DB destination-db:integer] [REPLACE]")
                .summary("Copies a key's value and deadline to another key.")
                .run(handler(KeyCommands::copy));
        registry.write("MOVE")
                .key("key")
                .integer("db")
                .flags(FAST, SHRINKS)
                .summary("Moves a key to another database.")
                .run(handler(KeyCommands::move));
    }

    private static void delete(Call call) {
        count(call, call.keys()::delete);
    }

    private static void count(Call call, Predicate<Bytes> action) {
        long count = 0;
        while (call.args().hasNext()) {
            count += action.test(call.args().next()) ? 1 : 0;
        }
        call.reply().integer(count);
    }

    private static boolean touch(EngineCall call, Bytes key) {
        RedisObject object = call.keys().find(key);
        if (object != null) {
            call.engine().keyspace().usage().touch(object, call.keys().now());
        }
        return object != null;
    }

    private static void type(EngineCall call) {
        RedisObject object = call.keys().find(call.args().next());
        call.reply().status(object == null ? "none" : call.keys().database().typeName(object));
    }

    private static void rename(EngineCall call, boolean replace) {
        Bytes source = call.args().next();
        Bytes target = call.args().next();
        if (!call.keys().exists(source)) {
            throw new CommandException("ERR no such key");
        }
        call.events().announceOnly("rename_from", call.session().database(), source);
        call.events().announceOnly("rename_to", call.session().database(), target);
        boolean renamed =
                !source.equals(target) && share(call, source, call.session().database(), target, replace);
        if (renamed) {
            call.keys().delete(source);
        }
        if (replace) {
            call.reply().ok();
        } else {
            call.reply().integer(renamed);
        }
    }

    private static void copy(EngineCall call) {
        Arguments args = call.args();
        Bytes source = args.next();
        Bytes target = args.next();
        int database = call.session().database();
        boolean replace = false;
        while (args.hasNext()) {
            if (args.nextIs("REPLACE")) {
                replace = true;
            } else if (args.nextIs("DB")) {
                database = DatabaseCommands.nextDatabase(call);
            } else {
                throw CommandException.syntax();
            }
        }
        call.events().announceOnly("copy_to", database, target);
        call.reply().integer(share(call, source, database, target, replace));
    }

    private static void move(EngineCall call) {
        Bytes key = call.args().next();
        int database = DatabaseCommands.nextDatabase(call);
        call.events().announceOnly("move_from", call.session().database(), key);
        call.events().announceOnly("move_to", database, key);
        call.reply()
                .integer(share(call, key, database, key, false) && call.keys().delete(key));
    }

    /** Gives the target the source's value and deadline, and returns whether it did. An object is copied at the first write. */
    private static boolean share(EngineCall call, Bytes source, int database, Bytes target, boolean replace) {
        if (database == call.session().database() && source.equals(target)) {
            throw new CommandException("ERR source and destination objects are the same");
        }
        KeyAccess keys = call.keys();
        RedisObject object = keys.find(source);
        if (object == null || (!replace && keys.find(database, target, Database.hash(target)) != null)) {
            return false;
        }
        keys.put(database, target, keys.database().contents(object), object.deadline());
        return true;
    }
}
