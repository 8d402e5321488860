package dev.mortise.engine;

import dev.mortise.api.Bytes;
import dev.mortise.api.CommandException;
import dev.mortise.api.KeyUse;
import dev.mortise.api.spi.Request;
import dev.mortise.engine.access.Denial;
import dev.mortise.engine.access.Selector;
import dev.mortise.engine.catalog.Command;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What the running command may do to keys: what its user may, and nothing to a key that an invoking handler has open. */
record KeyGuard(
        Session session,
        @Nullable KeyAccess outer,
        @Nullable Selector permissions,
        Command command,
        Request request) {

    /** A handler may reach keys that it has not declared, so each access is checked. With no use, any permission will do. */
    void check(int database, Bytes key, @Nullable KeyUse use) {
        if (permissions != null && !permissions.allowsKey(key, use) && !(use == KeyUse.READ && onlyWrites(key))) {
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

    /** The command has promised to show nothing of any key, and has been admitted on those terms. */
    private boolean onlyWrites(Bytes key) {
        List<Bytes> keys = command.keysOf(request);
        return IntStream.range(0, keys.size())
                        .anyMatch(index -> command.keyUse(index) == KeyUse.WRITE
                                && keys.get(index).equals(key))
                && command.documentation().uses().stream().allMatch(KeyUse.WRITE::equals);
    }
}
