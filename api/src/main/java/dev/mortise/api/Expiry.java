package dev.mortise.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The four ways in which a command's argument gives a deadline, named after the options of {@code SET}. */
public enum Expiry {
    /** Seconds from now. */
    EX(1000, true),
    /** Milliseconds from now. */
    PX(1, true),
    /** A Unix time in seconds. */
    EXAT(1000, false),
    /** A Unix time in milliseconds. */
    PXAT(1, false);

    /** The four options as a choice, for {@link CommandBuilder#syntax}. */
    public static final String SYNTAX =
            "EX seconds:integer|PX milliseconds:integer|EXAT unix-time-seconds:unix-time|PXAT unix-time-milliseconds:unix-time";

    private static final List<Expiry> ALL = List.of(values());

    private final long unit;
    private final boolean relative;

    Expiry(long unit, boolean relative) {
        this.unit = unit;
        this.relative = relative;
    }

    /** Returns the option that the word names, in any letter case. */
    public static @Nullable Expiry named(Bytes word) {
        for (Expiry expiry : ALL) {
            if (word.is(expiry.name())) {
                return expiry;
            }
        }
        return null;
    }

    /** Converts an amount to a Unix time in milliseconds, or ends the command with Redis's error on overflow. */
    public long deadline(Call call, long amount) {
        try {
            return Math.addExact(Math.multiplyExact(amount, unit), relative ? call.now() : 0);
        } catch (ArithmeticException overflow) {
            throw invalid(call);
        }
    }

    /** As {@link #deadline}, for the commands that refuse an amount of zero or less. */
    public long positiveDeadline(Call call, Bytes amount) {
        long value = Numbers.parseLong(amount);
        if (value <= 0) {
            throw invalid(call);
        }
        return deadline(call, value);
    }

    /** The reverse of {@link #deadline}, rounded to the nearest unit. */
    public long amount(Call call, long deadline) {
        long millis = Math.max(0, relative ? deadline - call.now() : deadline);
        return millis / unit + (millis % unit * 2 >= unit ? 1 : 0);
    }

    private static CommandException invalid(Call call) {
        return new CommandException("ERR invalid expire time in '" + call.args().command() + "' command");
    }
}
