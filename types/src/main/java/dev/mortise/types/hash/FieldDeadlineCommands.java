package dev.mortise.types.hash;

import static dev.mortise.api.CommandFlag.FAST;
import static dev.mortise.api.CommandFlag.SHRINKS;
import static dev.mortise.api.Keys.NO_DEADLINE;
import static dev.mortise.types.hash.HashModule.read;

import dev.mortise.api.Arguments;
import dev.mortise.api.Bytes;
import dev.mortise.api.Call;
import dev.mortise.api.CommandException;
import dev.mortise.api.Expiry;
import dev.mortise.api.KeyUse;
import dev.mortise.api.Registry;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.ToLongFunction;

/** Setting, reading and removing the deadlines of fields. Each command looks at the key's type before its arguments. */
final class FieldDeadlineCommands {
    private static final int NO_FIELD = -2;
    private static final int NOT_SET = 0;
    private static final int SET = 1;
    private static final int DELETED = 2;

    private enum Condition {
        NX,
        XX,
        GT,
        LT;

        /** Having no deadline counts as having the latest. */
        boolean admits(long current, long wanted) {
            return switch (this) {
                case NX -> current == NO_DEADLINE;
                case XX -> current != NO_DEADLINE;
                case GT -> current != NO_DEADLINE && wanted > current;
                case LT -> current == NO_DEADLINE || wanted < current;
            };
        }
    }

    private FieldDeadlineCommands() {}

    static void register(Registry registry) {
        register(registry, "HEXPIRE", "HTTL", Expiry.EX, "seconds:integer", "in seconds from now");
        register(registry, "HPEXPIRE", "HPTTL", Expiry.PX, "milliseconds:integer", "in milliseconds from now");
        register(registry, "HEXPIREAT", "HEXPIRETIME", Expiry.EXAT, "unix-time-seconds:unix-time", "in Unix seconds");
        register(
                registry,
                "HPEXPIREAT",
                "HPEXPIRETIME",
                Expiry.PXAT,
                "unix-time-milliseconds:unix-time",
                "in Unix milliseconds");
        registry.write("HPERSIST")
                .key("key")
                .syntax(FieldList.SYNTAX)
                .flags(FAST, SHRINKS)
                .summary("Removes the deadlines of fields.")
                .run(FieldDeadlineCommands::persist);
    }

    private static void register(
            Registry registry, String setter, String getter, Expiry form, String amount, String unit) {
        registry.write(setter)
                .uses(KeyUse.WRITE)
                .key("key")
                .syntax(amount + " [NX|XX|GT|LT] " + FieldList.SYNTAX)
                .flags(FAST, SHRINKS)
                .summary("Sets the deadlines of fields, " + unit + ".")
                .run(call -> expire(call, form));
        registry.read(getter)
                .key("key")
                .syntax(FieldList.SYNTAX)
                .flags(FAST)
                .summary("Returns the deadlines of fields, " + unit + ".")
                .run(call -> deadlines(call, form));
    }

    private static void expire(Call call, Expiry form) {
        Bytes key = call.args().next();
        read(call, key);
        long deadline = FieldEdit.readDeadline(call, form);
        Set<Condition> conditions = EnumSet.noneOf(Condition.class);
        List<Bytes> fields = FieldList.readAmongConditions(call.args(), () -> readCondition(call.args(), conditions));
        if (conditions.size() > 1) {
            throw new CommandException("ERR Multiple condition flags specified");
        }
        Condition condition =
                conditions.isEmpty() ? null : conditions.iterator().next();
        FieldEdit edit = FieldEdit.expiring(call, key, deadline);
        replyForEach(call, edit.hash(), fields, field -> {
            if (condition != null && !condition.admits(edit.hash().deadline(field), deadline)) {
                return NOT_SET;
            }
            edit.apply(field);
            return edit.deletes() ? DELETED : SET;
        });
        edit.finish();
    }

    private static boolean readCondition(Arguments args, Set<Condition> conditions) {
        for (Condition condition : Condition.values()) {
            if (args.nextIs(condition.name())) {
                conditions.add(condition);
                return true;
            }
        }
        return false;
    }

    private static void persist(Call call) {
        Bytes key = call.args().next();
        read(call, key);
        List<Bytes> fields = FieldList.readToEnd(call.args());
        FieldEdit edit = FieldEdit.persisting(call, key);
        replyForEach(call, edit.hash(), fields, field -> edit.apply(field) ? SET : NO_DEADLINE);
        edit.finish();
    }

    /** Unlike those of a key, a field's seconds are rounded up. */
    private static void deadlines(Call call, Expiry form) {
        Hash hash = read(call, call.args().next());
        long roundingUp = form == Expiry.EX || form == Expiry.EXAT ? 499 : 0;
        replyForEach(call, hash, FieldList.readToEnd(call.args()), field -> {
            long deadline = hash.deadline(field);
            return deadline == NO_DEADLINE ? NO_DEADLINE : form.amount(call, deadline + roundingUp);
        });
    }

    private static void replyForEach(Call call, Hash hash, List<Bytes> fields, ToLongFunction<Bytes> ifPresent) {
        call.reply().array(fields.size());
        for (Bytes field : fields) {
            call.reply().integer(hash.fields().contains(field) ? ifPresent.applyAsLong(field) : NO_FIELD);
        }
    }
}
