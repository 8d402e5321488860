package dev.mortise.types.string;

import dev.mortise.api.Arguments;
import dev.mortise.api.Bytes;
import dev.mortise.api.Call;
import dev.mortise.api.CommandException;
import dev.mortise.api.Expiry;
import dev.mortise.api.Keys;
import org.jspecify.annotations.Nullable;

/** The deadline option of {@code SET} and {@code GETEX}: one of the four forms, or one word in their place. */
final class ExpiryOption {

    private final String alternative;
    private boolean hasAlternative;
    private @Nullable Expiry form;
    private Bytes amount = Bytes.EMPTY;

    ExpiryOption(String alternative) {
        this.alternative = alternative;
    }

    /** Reads the option, or ends the command with a syntax error. As in Redis, only the same form may be repeated. */
    void read(Arguments args) {
        if (form == null && args.nextIs(alternative)) {
            hasAlternative = true;
            return;
        }
        Expiry named = Expiry.named(args.next());
        if (named == null || hasAlternative || (form != null && form != named)) {
            throw CommandException.syntax();
        }
        form = named;
        amount = args.next();
    }

    boolean hasAlternative() {
        return hasAlternative;
    }

    boolean hasDeadline() {
        return form != null;
    }

    long deadline(Call call) {
        return form == null ? Keys.NO_DEADLINE : form.positiveDeadline(call, amount);
    }
}
