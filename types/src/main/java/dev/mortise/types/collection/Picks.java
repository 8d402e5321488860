package dev.mortise.types.collection;

import dev.mortise.api.Arguments;
import dev.mortise.api.Call;
import dev.mortise.api.CommandException;
import dev.mortise.structures.BytesSet;
import java.util.function.BooleanSupplier;

/**
 * The count of {@code SRANDMEMBER} and its relatives.
 *
 * @param wanted negative if an element may be picked again
 * @param withValues whether each pick comes with its value or score
 */
public record Picks(long wanted, boolean withValues) {
    /** A negative count asks for that many picks however small the value is, so only this bounds the reply. */
    private static final int MAX_REPEATED = 10_000_000;

    /** Reads a count that ends the command. */
    public static Picks read(Arguments args) {
        return read(args, () -> false);
    }

    /** Reads the count, and then the option that asks for values, which end the command. */
    public static Picks read(Arguments args, String valuesOption) {
        return read(args, () -> args.nextIs(valuesOption));
    }

    private static Picks read(Arguments args, BooleanSupplier valuesOption) {
        long wanted = args.nextBetween(-Long.MAX_VALUE, Long.MAX_VALUE);
        boolean withValues = valuesOption.getAsBoolean();
        args.expectEnd();
        if (wanted < -MAX_REPEATED || (withValues && wanted > Long.MAX_VALUE / 2)) {
            throw new CommandException("ERR value is out of range");
        }
        return new Picks(wanted, withValues);
    }

    public boolean areDistinct() {
        return wanted >= 0;
    }

    /** How many picks a value of this size gives. */
    public int countAmong(int size) {
        return (int) (wanted < 0 && size > 0 ? -wanted : Math.min(Math.abs(wanted), size));
    }

    /** Replies with one key at random, as those commands do without a count. */
    public static void replyWithOne(Call call, BytesSet keys) {
        call.reply().bulk(keys.size() == 0 ? null : keys.keyAt(keys.random(call.random())));
    }
}
