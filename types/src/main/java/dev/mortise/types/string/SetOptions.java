package dev.mortise.types.string;

import dev.mortise.api.Arguments;
import dev.mortise.api.Bytes;
import dev.mortise.api.Call;
import dev.mortise.api.Keys;
import org.jspecify.annotations.Nullable;

/** The options of {@code SET}, and the fewer of {@code MSETEX}. */
final class SetOptions {
    private final ExpiryOption expiry = new ExpiryOption("KEEPTTL");
    private boolean ifAbsent;
    private boolean ifPresent;
    private @Nullable Comparison comparison;
    private Bytes compared = Bytes.EMPTY;
    private boolean returnsOld;
    private long deadline;

    private SetOptions() {}

    /** Reads the remaining arguments. */
    static SetOptions read(Call call, boolean forOneKey) {
        SetOptions options = new SetOptions();
        while (call.args().hasNext()) {
            options.readOne(call.args(), forOneKey);
        }
        options.deadline = options.expiry.deadline(call);
        return options;
    }

    /** As in Redis, {@code NX} and {@code XX} may follow a comparison, but not come before one. */
    private void readOne(Arguments args, boolean forOneKey) {
        if (!ifPresent && args.nextIs("NX")) {
            ifAbsent = true;
        } else if (!ifAbsent && args.nextIs("XX")) {
            ifPresent = true;
        } else if (forOneKey && args.nextIs("GET")) {
            returnsOld = true;
        } else if (!forOneKey || ifAbsent || ifPresent || !readComparison(args)) {
            expiry.read(args);
        }
    }

    private boolean readComparison(Arguments args) {
        Comparison named = Comparison.named(args.peek(0));
        if (named == null || (comparison != null && comparison != named)) {
            return false;
        }
        args.next();
        comparison = named;
        compared = args.next();
        return true;
    }

    boolean returnsOld() {
        return returnsOld;
    }

    boolean admit(Call call, Bytes key) {
        return (!(ifAbsent || ifPresent) || call.keys().exists(key) == ifPresent)
                && (comparison == null || comparison.holds(StringModule.read(call, key), compared));
    }

    long deadlineFor(Call call, Bytes key) {
        return expiry.hasAlternative() ? Math.max(Keys.NO_DEADLINE, call.keys().deadline(key)) : deadline;
    }
}
