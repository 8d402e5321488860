package dev.mortise.types.hash;

import static dev.mortise.api.CommandFlag.FAST;
import static dev.mortise.types.hash.HashModule.FIRST_FIELD;
import static dev.mortise.types.hash.HashModule.TYPE;

import dev.mortise.api.Bytes;
import dev.mortise.api.Call;
import dev.mortise.api.CommandException;
import dev.mortise.api.Keys;
import dev.mortise.api.Numbers;
import dev.mortise.api.Registry;
import java.util.List;
import java.util.Objects;

/** Fields as numbers. An absent field counts as zero, and a deadline is kept. */
final class HashCounterCommands {
    private static final Bytes ZERO = Bytes.of(0);

    private HashCounterCommands() {}

    static void register(Registry registry) {
        registry.write("HINCRBY")
                .key("key")
                .string("field")
                .integer("increment")
                .flags(FAST)
                .summary("Adds to the integer in a field.")
                .prefetch(TYPE, FIRST_FIELD)
                .run(HashCounterCommands::add);
        registry.write("HINCRBYFLOAT")
                .key("key")
                .string("field")
                .syntax("increment:double")
                .flags(FAST)
                .summary("Adds to the decimal number in a field.")
                .prefetch(TYPE, FIRST_FIELD)
                .run(HashCounterCommands::addDecimal);
    }

    private static void add(Call call) {
        Bytes key = call.args().next();
        Bytes field = call.args().next();
        long increment = call.args().nextLong();
        Hash hash = call.keys().writeOrCreate(key, TYPE);
        Bytes current = current(hash, field);
        long sum;
        try {
            sum = Math.addExact(Numbers.parseLong(current), increment);
        } catch (CommandException | ArithmeticException e) {
            call.keys().leaveUnchanged(key);
            throw new CommandException(
                    Numbers.isLong(current)
                            ? "ERR increment or decrement would overflow"
                            : "ERR hash value is not an integer");
        }
        hash.putKeepingDeadline(field, Bytes.of(sum));
        if (hash.deadline(field) != Keys.NO_DEADLINE) {
            // Redis would count from zero if it replayed the increment after the deadline.
            LoggedForms.setKeepingDeadlines(call::logAs, key, List.of(field, Bytes.of(sum)), hash);
        }
        call.reply().integer(sum);
    }

    private static void addDecimal(Call call) {
        Bytes key = call.args().next();
        Bytes field = call.args().next();
        Bytes increment = call.args().next();
        if (!Numbers.isFiniteDecimal(increment)) {
            throw new CommandException("ERR value is NaN or Infinity");
        }
        Bytes sum = addDecimals(current(HashModule.read(call, key), field), increment);
        Hash hash = call.keys().writeOrCreate(key, TYPE);
        hash.putKeepingDeadline(field, sum);
        // Redis adds in binary, so its replay of the increment would give other digits.
        LoggedForms.setKeepingDeadlines(call::logAs, key, List.of(field, sum), hash);
        call.reply().bulk(sum);
    }

    private static Bytes addDecimals(Bytes current, Bytes increment) {
        try {
            return Numbers.addDecimals(current, increment);
        } catch (CommandException e) {
            boolean noNumber =
                    e.getMessage().equals(CommandException.notAFloat().getMessage());
            throw noNumber ? new CommandException("ERR hash value is not a float") : e;
        }
    }

    private static Bytes current(Hash hash, Bytes field) {
        return Objects.requireNonNullElse(hash.field(field), ZERO);
    }
}
