package dev.mortise.types.hash;

import static dev.mortise.types.hash.HashModule.TYPE;

import dev.mortise.api.Bytes;
import dev.mortise.api.Call;
import dev.mortise.api.CommandException;
import dev.mortise.api.Expiry;
import dev.mortise.api.Keys;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One change that a command makes to some of a hash's fields: a new deadline, none, or removal. It logs and announces itself. */
final class FieldEdit {
    private enum Kind {
        EXPIRE("hexpire"),
        PERSIST("hpersist"),
        DELETE("hdel");

        final String event;

        Kind(String event) {
            this.event = event;
        }
    }

    private final Call call;
    private final Bytes key;
    private final Kind kind;
    private final long deadline;

    private final List<Bytes> changed = new ArrayList<>();
    private @Nullable Hash opened;

    private FieldEdit(Call call, Bytes key, Kind kind, long deadline) {
        this.call = call;
        this.key = key;
        this.kind = kind;
        this.deadline = deadline;
    }

    /** A deadline that has been reached deletes the fields, except in a replay, where the log says when they went. */
    static FieldEdit expiring(Call call, Bytes key, long deadline) {
        return new FieldEdit(call, key, call.isReplay() || deadline > call.now() ? Kind.EXPIRE : Kind.DELETE, deadline);
    }

    static FieldEdit persisting(Call call, Bytes key) {
        return new FieldEdit(call, key, Kind.PERSIST, Keys.NO_DEADLINE);
    }

    static FieldEdit deleting(Call call, Bytes key) {
        return new FieldEdit(call, key, Kind.DELETE, Keys.NO_DEADLINE);
    }

    /** Reads a field's deadline, or ends the command with Redis's error. Valkey's log may have later ones than Redis takes. */
    static long readDeadline(Call call, Expiry form) {
        long amount = call.args().nextLong();
        if (amount < 0) {
            throw new CommandException("ERR invalid expire time, must be >= 0");
        }
        long deadline = form.deadline(call, amount);
        if (deadline > Hash.MAX_DEADLINE && !call.isReplay()) {
            throw new CommandException(
                    "ERR invalid expire time in '" + call.args().command() + "' command");
        }
        return deadline;
    }

    Hash hash() {
        if (opened == null) {
            opened = call.keys().writeOrCreate(key, TYPE);
        }
        return opened;
    }

    boolean deletes() {
        return kind == Kind.DELETE;
    }

    /** Changes a field that exists, and returns whether there was anything to change. */
    boolean apply(Bytes field) {
        Hash hash = hash();
        boolean changes = switch (kind) {
            case EXPIRE -> {
                hash.expireAt(field, deadline);
                yield true;
            }
            case PERSIST -> hash.persist(field);
            case DELETE -> hash.remove(field);
        };
        if (changes) {
            changed.add(field);
        }
        return changes;
    }

    /** The reply comes first, so that nothing changes if it is too large. */
    void applyAndReplyWithValues(List<Bytes> fields) {
        Hash hash = HashModule.read(call, key);
        Collection<Bytes> found = deletes() ? new LinkedHashSet<>() : new ArrayList<>();
        call.reply().array(fields.size());
        for (Bytes field : fields) {
            Bytes value = hash.field(field);
            call.reply().bulk(value != null && found.add(field) ? value : null);
        }
        found.forEach(this::apply);
        finish();
    }

    void finish() {
        if (changed.isEmpty()) {
            call.keys().leaveUnchanged(key);
            return;
        }
        switch (kind) {
            case EXPIRE -> LoggedForms.expireAt(call::logAs, key, deadline, changed);
            case PERSIST -> LoggedForms.persist(call::logAs, key, changed);
            case DELETE -> LoggedForms.delete(call::logAs, key, changed);
        }
        call.event(TYPE, kind.event, key);
    }
}
