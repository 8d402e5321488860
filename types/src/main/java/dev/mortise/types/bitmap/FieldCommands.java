package dev.mortise.types.bitmap;

import dev.mortise.api.Arguments;
import dev.mortise.api.Bytes;
import dev.mortise.api.Call;
import dev.mortise.api.CommandException;
import dev.mortise.api.Reply;
import dev.mortise.types.string.StringEditor;
import dev.mortise.types.string.StringModule;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code BITFIELD} and {@code BITFIELD_RO}: a list of steps, each on an integer in the string. */
final class FieldCommands {
    private enum Action {
        GET,
        SET,
        INCRBY
    }

    /** What becomes of a result that does not fit its field. */
    private enum Overflow {
        WRAP,
        SAT,
        FAIL
    }

    private record Step(Action action, Field field, long amount, Overflow overflow) {}

    private FieldCommands() {}

    static void readAndWrite(Call call) {
        run(call, call.args().next(), parse(call));
    }

    static void readOnly(Call call) {
        Bytes key = call.args().next();
        List<Step> steps = parse(call);
        if (lastWritten(steps) != null) {
            throw new CommandException("ERR BITFIELD_RO only supports the GET subcommand");
        }
        run(call, key, steps);
    }

    private static List<Step> parse(Call call) {
        Arguments args = call.args();
        List<Step> steps = new ArrayList<>();
        Overflow overflow = Overflow.WRAP;
        while (args.hasNext()) {
            if (args.remaining() > 2 && args.nextIs("GET")) {
                steps.add(new Step(Action.GET, Field.next(call), 0, overflow));
            } else if (args.remaining() > 3 && args.nextIs("SET")) {
                steps.add(new Step(Action.SET, Field.next(call), args.nextLong(), overflow));
            } else if (args.remaining() > 3 && args.nextIs("INCRBY")) {
                steps.add(new Step(Action.INCRBY, Field.next(call), args.nextLong(), overflow));
            } else if (args.remaining() > 1 && args.nextIs("OVERFLOW")) {
                overflow = overflow(args.next());
            } else {
                throw CommandException.syntax();
            }
        }
        return steps;
    }

    private static Overflow overflow(Bytes word) {
        for (Overflow overflow : Overflow.values()) {
            if (word.is(overflow.name())) {
                return overflow;
            }
        }
        throw new CommandException("ERR Invalid OVERFLOW type specified");
    }

    /** Of the fields that the steps write, the one that ends last. */
    private static @Nullable Field lastWritten(List<Step> steps) {
        Field last = null;
        for (Step step : steps) {
            if (step.action != Action.GET && (last == null || step.field.end() > last.end())) {
                last = step.field;
            }
        }
        return last;
    }

    private static void run(Call call, Bytes key, List<Step> steps) {
        StringEditor string = new StringEditor(call, key);
        Field last = lastWritten(steps);
        if (last != null) {
            last.makeRoom(string);
        }
        call.reply().array(steps.size());
        boolean wrote = false;
        for (Step step : steps) {
            long old = step.field.get(string.bytes());
            if (step.action == Action.GET) {
                call.reply().integer(old);
            } else {
                wrote |= write(step, string, old, call.reply());
            }
        }
        if (wrote && string.isChanged()) {
            call.event(StringModule.TYPE, "setbit", key);
        }
    }

    /** Returns false if the step failed for overflow. */
    private static boolean write(Step step, StringEditor string, long old, Reply reply) {
        Field field = step.field;
        boolean adds = step.action == Action.INCRBY;
        int excess = adds ? excessOfSum(field, old, step.amount) : excessOfValue(field, step.amount);
        if (excess != 0 && step.overflow == Overflow.FAIL) {
            reply.nil();
            return false;
        }
        long value = field.wrap(adds ? old + step.amount : step.amount);
        if (excess != 0 && step.overflow == Overflow.SAT) {
            value = excess > 0 ? field.max() : field.min();
        }
        if (value != old) {
            field.set(string.edit(), value);
        }
        reply.integer(adds ? value : old);
        return true;
    }

    /** Positive if the sum is too large for the field, negative if it is too small, and otherwise zero. */
    private static int excessOfSum(Field field, long old, long increment) {
        long sum = old + increment;
        boolean exceedsLong = ((old ^ sum) & (increment ^ sum)) < 0;
        return exceedsLong || field.wrap(sum) != sum ? Long.signum(increment) : 0;
    }

    /**
     * As {@link #excessOfSum}. Redis finds a negative value too large if the field has no sign, or if the distance to the
     * field's maximum overflows.
     */
    private static int excessOfValue(Field field, long value) {
        if (field.wrap(value) == value) {
            return 0;
        }
        return !field.signed() || field.max() - value < 0 ? 1 : -1;
    }
}
