package dev.mortise.engine;

import dev.mortise.api.Bytes;
import dev.mortise.api.CommandException;
import dev.mortise.api.KeyUse;
import dev.mortise.engine.access.Denial;
import dev.mortise.engine.access.Selector;
import org.jspecify.annotations.Nullable;

/** What the running command may do to keys: what its user may, and nothing to a key that an invoking handler has open. */
final class KeyGuard {
    private final Session session;
    private final @Nullable KeyAccess outer;
    private final @Nullable Selector permissions;

    KeyGuard(Session session, @Nullable KeyAccess outer, @Nullable Selector permissions) {
        this.session = session;
        this.outer = outer;
        this.permissions = permissions;
    }

    /** A handler may reach keys that it has not declared, so each access is checked. With no use, any permission will do. */
    void check(int database, Bytes key, @Nullable KeyUse use) {
        if (permissions != null && !permissions.allowsKey(key, use)) {
            throw session.engine()
                    .acl()
                    .deny(session, Denial.ofKey(key), session.engine().journal().isInTransaction());
        }
        for (KeyAccess invoker = outer; invoker != null; invoker = invoker.outer()) {
            if (invoker.hasOpen(database, key)) {
                throw new CommandException("ERR the key " + key.quoted()
                        + " is open for writing in the invoking handler. Invoke the command first");
            }
        }
    }
}
