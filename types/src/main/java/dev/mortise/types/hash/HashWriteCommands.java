package dev.mortise.types.hash;

import static dev.mortise.api.CommandFlag.FAST;
import static dev.mortise.api.CommandFlag.SHRINKS;
import static dev.mortise.types.hash.HashModule.FIRST_FIELD;
import static dev.mortise.types.hash.HashModule.TYPE;

import dev.mortise.api.Arguments;
import dev.mortise.api.Bytes;
import dev.mortise.api.Call;
import dev.mortise.api.CommandBuilder;
import dev.mortise.api.CommandException;
import dev.mortise.api.KeyUse;
import dev.mortise.api.Registry;
import dev.mortise.types.collection.Changes;
import java.util.List;

/** Setting and removing fields. */
final class HashWriteCommands {
    private HashWriteCommands() {}

    static void register(Registry registry) {
        setter(registry, "HSET", "<field value>...", "Sets fields, and counts the new ones.")
                .run(call -> call.reply().integer(set(call)));
        setter(registry, "HMSET", "<field value>...", "Sets fields.").run(call -> {
            set(call);
            call.reply().ok();
        });
        setter(registry, "HSETNX", "field value", "Sets a field unless it exists.")
                .run(HashWriteCommands::setIfAbsent);
        registry.write("HDEL")
                .uses(KeyUse.WRITE)
                .key("key")
                .strings("field")
                .flags(FAST, SHRINKS)
                .summary("Removes fields.")
                .prefetch(TYPE, FIRST_FIELD)
                .run(HashWriteCommands::delete);
        registry.write("HGETDEL")
                .key("key")
                .syntax(FieldList.SYNTAX)
                .flags(FAST, SHRINKS)
                .summary("Removes fields, and returns their values.")
                .run(HashWriteCommands::getAndDelete);
    }

    private static CommandBuilder setter(Registry registry, String name, String syntax, String summary) {
        return registry.write(name)
                .uses(KeyUse.WRITE)
                .key("key")
                .syntax(syntax)
                .flags(FAST)
                .summary(summary)
                .event("hset")
                .prefetch(TYPE, FIRST_FIELD);
    }

    private static int set(Call call) {
        Arguments args = call.args();
        Bytes key = args.next();
        if (args.remaining() % 2 != 0) {
            throw CommandException.wrongArity(args.command());
        }
        Hash hash = call.keys().writeOrCreate(key, TYPE);
        hash.expect(args.remaining() / 2);
        int added = 0;
        while (args.hasNext()) {
            added += hash.put(args.next(), args.next()) ? 1 : 0;
        }
        return added;
    }

    private static void setIfAbsent(Call call) {
        Bytes key = call.args().next();
        Bytes field = call.args().next();
        Hash hash = call.keys().writeOrCreate(key, TYPE);
        boolean added =
                !hash.fields().contains(field) && hash.put(field, call.args().next());
        Changes.replyWithCount(call, key, added ? 1 : 0);
    }

    private static void delete(Call call) {
        Bytes key = call.args().next();
        Hash hash = call.keys().writeOrCreate(key, TYPE);
        int removed = 0;
        while (call.args().hasNext()) {
            removed += hash.remove(call.args().next()) ? 1 : 0;
        }
        Changes.replyWithCount(call, key, removed);
    }

    private static void getAndDelete(Call call) {
        Bytes key = call.args().next();
        HashModule.read(call, key); // A wrong type is reported before wrong arguments.
        List<Bytes> fields = FieldList.readToEnd(call.args());
        FieldEdit.deleting(call, key).applyAndReplyWithValues(fields);
    }
}
