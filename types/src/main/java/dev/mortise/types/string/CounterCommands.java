package dev.mortise.types.string;

import static dev.mortise.api.CommandFlag.FAST;
import static dev.mortise.types.string.StringModule.TYPE;
import static dev.mortise.types.string.StringModule.read;

import dev.mortise.api.Bytes;
import dev.mortise.api.Call;
import dev.mortise.api.CommandException;
import dev.mortise.api.Expiry;
import dev.mortise.api.Numbers;
import dev.mortise.api.Registry;
import java.util.Objects;

/** Strings as numbers. An absent key counts as zero, and a deadline is kept. */
final class CounterCommands {
    private static final Bytes ZERO = Bytes.of(0);

    private CounterCommands() {}

    static void register(Registry registry) {
        registry.write("INCR")
                .event("incrby")
                .key("key")
                .flags(FAST)
                .summary("Adds one to an integer.")
                .run(call -> add(call, call.args().next(), 1));
        registry.write("DECR")
                .event("incrby")
                .key("key")
                .flags(FAST)
                .summary("Takes one from an integer.")
                .run(call -> add(call, call.args().next(), -1));
        registry.write("INCRBY")
                .key("key")
                .integer("increment")
                .flags(FAST)
                .summary("Adds to an integer.")
                .run(call -> add(call, call.args().next(), call.args().nextLong()));
        registry.write("DECRBY")
                .event("incrby")
                .key("key")
                .integer("decrement")
                .flags(FAST)
                .summary("Takes from an integer.")
                .run(CounterCommands::subtract);
        registry.write("INCREX")
                .event("")
                .key("key")
                .syntax(
                        "[BYFLOAT float:double|BYINT integer:integer] [SATURATE] [LBOUND lowerbound] [UBOUND upperbound] ["
                                + Expiry.SYNTAX + "|PERSIST] [ENX]")
                .flags(FAST)
                .summary("Adds to a number within bounds, and returns the result and what was added.")
                .run(call -> new BoundedIncrement(call).run());
        registry.write("INCRBYFLOAT")
                .key("key")
                .syntax("increment:double")
                .flags(FAST)
                .summary("Adds to a decimal number.")
                .run(CounterCommands::addDecimal);
    }

    private static void subtract(Call call) {
        Bytes key = call.args().next();
        long decrement = call.args().nextLong();
        if (decrement == Long.MIN_VALUE) {
            throw new CommandException("ERR decrement would overflow");
        }
        add(call, key, -decrement);
    }

    private static void add(Call call, Bytes key, long increment) {
        StringValue value = call.keys().write(key, TYPE);
        long sum;
        try {
            sum = Math.addExact(value == null ? 0 : Numbers.parseLong(value.bytes()), increment);
        } catch (ArithmeticException | CommandException e) {
            call.keys().leaveUnchanged(key);
            throw e instanceof CommandException ? e : new CommandException("ERR increment or decrement would overflow");
        }
        (value == null ? call.keys().writeOrCreate(key, TYPE) : value).set(Bytes.of(sum));
        call.reply().integer(sum);
    }

    private static void addDecimal(Call call) {
        Bytes key = call.args().next();
        Bytes sum = Numbers.addDecimals(current(call, key), call.args().next());
        call.keys().writeOrCreate(key, TYPE).set(sum);
        // Redis adds in binary, so its replay of the increment would give other digits.
        call.logAs("SET", key, sum, "KEEPTTL");
        call.reply().bulk(sum);
    }

    private static Bytes current(Call call, Bytes key) {
        return Objects.requireNonNullElse(read(call, key), ZERO);
    }
}
