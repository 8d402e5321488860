package dev.mortise.types.string;

import static java.util.Objects.requireNonNull;

import dev.mortise.api.Arguments;
import dev.mortise.api.Bytes;
import dev.mortise.api.Call;
import dev.mortise.api.CommandException;
import dev.mortise.api.Keys;
import dev.mortise.api.Numbers;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** One {@code INCREX}: an addition within bounds, which may also set a deadline. */
final class BoundedIncrement {
    private static final BigDecimal MIN_LONG = BigDecimal.valueOf(Long.MIN_VALUE);
    private static final BigDecimal MAX_LONG = BigDecimal.valueOf(Long.MAX_VALUE);

    /** Beyond every number that can be stored. */
    private static final BigDecimal MAX_DECIMAL = BigDecimal.ONE.scaleByPowerOfTen(5000);

    private static final BigDecimal INFINITY = MAX_DECIMAL.scaleByPowerOfTen(1);

    private static final Bytes ZERO = Bytes.of(0);

    private final Call call;
    private final Bytes key;
    private final Map<String, Bytes> options = new HashMap<>();
    private final ExpiryOption expiry = new ExpiryOption("PERSIST");
    private BigDecimal increment = BigDecimal.ONE;

    BoundedIncrement(Call call) {
        this.call = call;
        this.key = call.args().next();
    }

    void run() {
        readOptions();
        BigDecimal lower = bound("LBOUND", isDecimal() ? MAX_DECIMAL.negate() : MIN_LONG);
        BigDecimal upper = bound("UBOUND", isDecimal() ? MAX_DECIMAL : MAX_LONG);
        if (lower.compareTo(upper) > 0) {
            throw new CommandException("ERR LBOUND can't be greater than UBOUND");
        }
        if (has("ENX") && !expiry.hasDeadline()) {
            throw new CommandException("ERR ENX flag requires an expiration");
        }
        long deadline = expiry.deadline(call);
        BigDecimal old = current();
        BigDecimal sum = old.add(increment);
        BigDecimal bounded = sum.max(lower).min(upper);
        boolean applies = has("SATURATE") || bounded.compareTo(sum) == 0;
        BigDecimal result = applies ? bounded : old;
        BigDecimal added = result.subtract(old);
        if (!isDecimal() && added.toBigInteger().bitLength() >= Long.SIZE) {
            throw new CommandException("ERR applied increment would overflow");
        }
        if (result.abs().compareTo(INFINITY) == 0) {
            throw new CommandException("ERR applied increment would be Infinity");
        }
        call.reply().array(2);
        reply(result);
        reply(added);
        if (applies) {
            store(Numbers.printLongDouble(result), deadline);
        }
    }

    /** Each option may come once. */
    private void readOptions() {
        Arguments args = call.args();
        while (args.hasNext()) {
            boolean hasIncrement = has("BYINT") || isDecimal();
            if (!hasIncrement && take("BYINT", true)) {
                increment = parse("Increment", "BYINT");
            } else if (!hasIncrement && take("BYFLOAT", true)) {
                increment = parse("Increment", "BYFLOAT");
            } else if (!(take("LBOUND", true)
                    || take("UBOUND", true)
                    || take("SATURATE", false)
                    || (!expiry.hasAlternative() && take("ENX", false)))) {
                if (expiry.hasDeadline()
                        || expiry.hasAlternative()
                        || (has("ENX") && args.peek(0).is("PERSIST"))) {
                    throw CommandException.syntax();
                }
                expiry.read(args);
            }
            if (increment.abs().compareTo(INFINITY) == 0) {
                throw new CommandException("ERR BYFLOAT increment cannot be Infinity");
            }
        }
    }

    private boolean take(String option, boolean hasValue) {
        if (has(option) || !call.args().nextIs(option)) {
            return false;
        }
        options.put(option, hasValue ? call.args().next() : Bytes.EMPTY);
        return true;
    }

    private boolean has(String option) {
        return options.containsKey(option);
    }

    private boolean isDecimal() {
        return has("BYFLOAT");
    }

    private BigDecimal bound(String option, BigDecimal absent) {
        return has(option) ? parse(option, option) : absent;
    }

    private BigDecimal parse(String role, String option) {
        try {
            return parse(requireNonNull(options.get(option)));
        } catch (CommandException e) {
            throw new CommandException(
                    "ERR " + role + (isDecimal() ? " is not a valid float" : " is not an integer or out of range"));
        }
    }

    private BigDecimal parse(Bytes text) {
        if (!isDecimal()) {
            return BigDecimal.valueOf(Numbers.parseLong(text));
        }
        BigDecimal finite = Numbers.parseLongDouble(text);
        return finite != null ? finite : text.get(0) == '-' ? INFINITY.negate() : INFINITY;
    }

    private BigDecimal current() {
        BigDecimal value = parse(Objects.requireNonNullElse(StringModule.read(call, key), ZERO));
        if (value.abs().compareTo(INFINITY) == 0) {
            throw new CommandException("ERR value cannot be Infinity");
        }
        return value;
    }

    private void reply(BigDecimal number) {
        if (isDecimal()) {
            call.reply().decimal(Numbers.printLongDouble(number));
        } else {
            call.reply().integer(number.longValueExact());
        }
    }

    private void store(Bytes value, long wanted) {
        long present = Math.max(Keys.NO_DEADLINE, call.keys().deadline(key));
        boolean keeps = expiry.hasDeadline() ? has("ENX") && present != Keys.NO_DEADLINE : !expiry.hasAlternative();
        if (keeps || wanted == Keys.NO_DEADLINE || wanted > call.now()) {
            call.event(StringModule.TYPE, isDecimal() ? "incrbyfloat" : "incrby", key);
        }
        if (expiry.hasAlternative()) {
            call.keys().persist(key); // For its event.
        }
        SetCommands.store(call, key, value, keeps ? present : wanted);
    }
}
