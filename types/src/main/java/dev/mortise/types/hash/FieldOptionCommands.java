package dev.mortise.types.hash;

import static dev.mortise.api.CommandFlag.FAST;
import static dev.mortise.api.CommandFlag.SHRINKS;
import static dev.mortise.types.hash.HashModule.TYPE;

import dev.mortise.api.Bytes;
import dev.mortise.api.Call;
import dev.mortise.api.Expiry;
import dev.mortise.api.KeyUse;
import dev.mortise.api.Registry;
import dev.mortise.types.collection.Changes;
import java.util.List;

/** Reading or setting fields and changing their deadlines in one step. */
final class FieldOptionCommands {
    private FieldOptionCommands() {}

    static void register(Registry registry) {
        registry.write("HGETEX")
                .key("key")
                .syntax("[" + Expiry.SYNTAX + "|PERSIST] " + FieldList.SYNTAX)
                .flags(FAST, SHRINKS)
                .summary("Returns the values of fields, and changes their deadlines.")
                .run(FieldOptionCommands::get);
        registry.write("HSETEX")
                .uses(KeyUse.WRITE)
                .key("key")
                .syntax("[FNX|FXX] [" + Expiry.SYNTAX + "|KEEPTTL] FIELDS numfields:integer <field value>...")
                .flags(FAST)
                .summary("Sets fields and their deadlines.")
                .run(FieldOptionCommands::set);
    }

    private static void get(Call call) {
        Bytes key = call.args().next();
        Hash hash = HashModule.read(call, key);
        FieldOptions options = new FieldOptions(call, "PERSIST");
        List<Bytes> fields = FieldList.readAmongOptions(call.args(), 1, options::readDeadline);
        if (options.hasDeadline()) {
            FieldEdit.expiring(call, key, options.deadline).applyAndReplyWithValues(fields);
        } else if (options.hasAlternative) {
            FieldEdit.persisting(call, key).applyAndReplyWithValues(fields);
        } else {
            call.reply().array(fields.size());
            fields.forEach(field -> call.reply().bulk(hash.field(field)));
        }
    }

    private static void set(Call call) {
        Bytes key = call.args().next();
        FieldOptions options = new FieldOptions(call, "KEEPTTL");
        List<Bytes> pairs =
                FieldList.readAmongOptions(call.args(), 2, () -> options.readDeadline() || options.readCondition());
        Hash hash = call.keys().writeOrCreate(key, TYPE);
        for (int i = 0; i < pairs.size(); i += 2) {
            if (!options.admit(hash, pairs.get(i))) {
                Changes.replyWithCount(call, key, 0);
                return;
            }
        }
        hash.expect(pairs.size() / 2);
        for (int i = 0; i < pairs.size(); i += 2) {
            if (!options.hasAlternative && !options.hasDeadline()) {
                hash.persist(pairs.get(i));
            }
            hash.putKeepingDeadline(pairs.get(i), pairs.get(i + 1));
        }
        call.event(TYPE, "hset", key);
        if (options.hasAlternative) {
            LoggedForms.setKeepingDeadlines(call::logAs, key, pairs, hash);
        } else {
            LoggedForms.set(call::logAs, key, pairs);
        }
        if (options.hasDeadline()) {
            FieldEdit edit = FieldEdit.expiring(call, key, options.deadline);
            for (int i = 0; i < pairs.size(); i += 2) {
                edit.apply(pairs.get(i));
            }
            edit.finish();
        }
        call.reply().integer(1);
    }
}
