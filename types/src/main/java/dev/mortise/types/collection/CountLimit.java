package dev.mortise.types.collection;

import dev.mortise.api.Arguments;

/** The {@code LIMIT} of {@code SINTERCARD} and {@code ZINTERCARD}. */
public final class CountLimit {
    private CountLimit() {}

    /** Reads the option, which ends the command, and returns the count to stop at. */
    public static long read(Arguments args) {
        long limit = 0;
        while (args.nextIs("LIMIT")) {
            limit = args.nextAtLeast(0, "ERR LIMIT can't be negative");
        }
        args.expectEnd();
        return limit == 0 ? Long.MAX_VALUE : limit;
    }
}
