package dev.mortise.types.hash;

import dev.mortise.api.Arguments;
import dev.mortise.api.Bytes;
import dev.mortise.api.Call;
import dev.mortise.api.CommandException;
import dev.mortise.api.Expiry;
import dev.mortise.api.Keys;

/** The options of {@code HGETEX} and {@code HSETEX}, each of which may be given once. */
final class FieldOptions {
    private final Call call;

    /** The word that may stand in place of a deadline. */
    private final String alternative;

    boolean hasAlternative;
    long deadline = Keys.NO_DEADLINE;
    boolean onlyIfAllExist;
    boolean onlyIfNoneExists;

    FieldOptions(Call call, String alternative) {
        this.call = call;
        this.alternative = alternative;
    }

    /** Reads the next option if it is about the deadline. */
    boolean readDeadline() {
        Arguments args = call.args();
        Expiry form = Expiry.named(args.peek(0));
        if (form == null && !args.peek(0).is(alternative)) {
            return false;
        }
        if (hasAlternative || hasDeadline()) {
            throw new CommandException(
                    "ERR Only one of EX, PX, EXAT, PXAT or " + alternative + " arguments can be specified");
        }
        args.next();
        if (form == null) {
            hasAlternative = true;
        } else if (args.hasNext()) {
            deadline = FieldEdit.readDeadline(call, form);
        } else {
            throw new CommandException("ERR missing expire time");
        }
        return true;
    }

    /** Reads the next option if it is {@code FXX} or {@code FNX}. */
    boolean readCondition() {
        boolean all = call.args().nextIs("FXX");
        if (!all && !call.args().nextIs("FNX")) {
            return false;
        }
        if (onlyIfAllExist || onlyIfNoneExists) {
            throw new CommandException("ERR Only one of FXX or FNX arguments can be specified");
        }
        onlyIfAllExist = all;
        onlyIfNoneExists = !all;
        return true;
    }

    boolean hasDeadline() {
        return deadline != Keys.NO_DEADLINE;
    }

    boolean admit(Hash hash, Bytes field) {
        return !(onlyIfAllExist || onlyIfNoneExists) || hash.fields().contains(field) == onlyIfAllExist;
    }
}
