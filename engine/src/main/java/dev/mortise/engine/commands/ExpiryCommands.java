package dev.mortise.engine.commands;

import static dev.mortise.api.CommandFlag.FAST;
import static dev.mortise.api.CommandFlag.SHRINKS;

import dev.mortise.api.Arguments;
import dev.mortise.api.Bytes;
import dev.mortise.api.Call;
import dev.mortise.api.CommandException;
import dev.mortise.api.Expiry;
import dev.mortise.api.KeyUse;
import dev.mortise.api.Keys;
import dev.mortise.api.Numbers;
import dev.mortise.api.Registry;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.Set;

/** Setting, reading and removing the deadlines of keys. */
final class ExpiryCommands {
    private enum Condition {
        NX,
        XX,
        GT,
        LT;

        boolean holds(long current, long wanted) {
            boolean none = current == Keys.NO_DEADLINE;
            return switch (this) {
                case NX -> none;
                case XX -> !none;
                case GT -> !none && wanted > current;
                case LT -> none || wanted < current;
            };
        }
    }

    private ExpiryCommands() {}

    static void register(Registry registry) {
        register(registry, "EXPIRE", "TTL", Expiry.EX, "seconds:integer", "in seconds from now");
        register(registry, "PEXPIRE", "PTTL", Expiry.PX, "milliseconds:integer", "in milliseconds from now");
        register(registry, "EXPIREAT", "EXPIRETIME", Expiry.EXAT, "seconds:unix-time", "in Unix seconds");
        register(registry, "PEXPIREAT", "PEXPIRETIME", Expiry.PXAT, "milliseconds:unix-time", "in Unix milliseconds");
        registry.write("PERSIST")
                .uses(KeyUse.WRITE)
                .key("key")
                .flags(FAST, SHRINKS)
                .summary("Removes a key's deadline.")
                .run(call ->
                        call.reply().integer(call.keys().persist(call.args().next())));
    }

    private static void register(
            Registry registry, String setter, String getter, Expiry form, String amount, String unit) {
        registry.write(setter)
                .uses(KeyUse.WRITE)
                .key("key")
                .syntax(amount + " [NX|XX|GT|LT]")
                .flags(FAST, SHRINKS)
                .summary("Sets a key's deadline, " + unit + ".")
                .run(call -> expire(call, form));
        registry.read(getter)
                .key("key")
                .flags(FAST)
                .summary("Returns a key's deadline, " + unit + ".")
                .run(call -> deadline(call, form));
    }

    private static void expire(Call call, Expiry form) {
        Bytes key = call.args().next();
        Bytes amount = call.args().next();
        Set<Condition> conditions = readConditions(call.args());
        long deadline = form.deadline(call, Numbers.parseLong(amount));
        long current = call.keys().deadline(key);
        boolean applies = current != Keys.NO_KEY;
        for (Condition condition : conditions) {
            applies &= condition.holds(current, deadline);
        }
        if (applies) {
            call.keys().expireAt(key, deadline);
            call.logAs("PEXPIREAT", key, deadline);
        }
        call.reply().integer(applies);
    }

    private static Set<Condition> readConditions(Arguments args) {
        Set<Condition> conditions = EnumSet.noneOf(Condition.class);
        while (args.hasNext()) {
            Bytes word = args.next();
            conditions.add(Arrays.stream(Condition.values())
                    .filter(condition -> word.is(condition.name()))
                    .findFirst()
                    .orElseThrow(() -> new CommandException("ERR Unsupported option " + word)));
        }
        if (conditions.contains(Condition.NX) && conditions.size() > 1) {
            throw new CommandException("ERR NX and XX, GT or LT options at the same time are not compatible");
        }
        if (conditions.contains(Condition.GT) && conditions.contains(Condition.LT)) {
            throw new CommandException("ERR GT and LT options at the same time are not compatible");
        }
        return conditions;
    }

    private static void deadline(Call call, Expiry form) {
        long deadline = call.keys().deadline(call.args().next());
        call.reply().integer(deadline < 0 ? deadline : form.amount(call, deadline));
    }
}
