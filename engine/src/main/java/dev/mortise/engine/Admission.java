package dev.mortise.engine;

import dev.mortise.api.CommandException;
import dev.mortise.api.CommandFlag;
import dev.mortise.api.spi.Request;
import dev.mortise.engine.access.Selector;
import dev.mortise.engine.catalog.Command;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Decides whether a client's command runs now, is queued or is refused. */
final class Admission {
    private static final Set<String> NEVER_QUEUED = Set.of("exec", "discard", "multi", "watch", "quit", "reset");
    private static final Pattern FOR_SUBSCRIBERS = Pattern.compile("[ps]?(un)?subscribe|ping|quit|reset");

    private Admission() {}

    /** Returns false if the command was queued, and throws if it is refused. */
    static boolean admit(Session session, Transaction transaction, Command command, Request request) {
        if (transaction.isOpen() || (request.size() > 1 && command.endsTransaction())) {
            return admitInTransaction(session.engine(), transaction, command, request);
        }
        command.checkArity(request);
        if (session.onlyListens() && !FOR_SUBSCRIBERS.matcher(command.name()).matches()) {
            CommandException refusal = new CommandException("ERR Can't execute '" + command.name()
                    + "': only (P|S)SUBSCRIBE / (P|S)UNSUBSCRIBE / PING / QUIT / RESET are allowed in this context");
            throw command.endsTransaction() ? Transaction.aborted(refusal) : refusal;
        }
        session.engine().checkMayRun(command);
        return true;
    }

    private static boolean admitInTransaction(
            Engine engine, Transaction transaction, Command command, Request request) {
        try {
            command.checkArity(request);
            if (NEVER_QUEUED.contains(command.name())) {
                engine.checkMayRun(command);
                return true;
            }
            if (command.flags().contains(CommandFlag.NO_MULTI)) {
                throw new CommandException("ERR Command not allowed inside a transaction");
            }
            engine.checkMayRun(command);
            transaction.add(request);
            return false;
        } catch (CommandException refusal) {
            throw refuse(transaction, command, refusal);
        }
    }

    /** Throws unless the user may run the request. Returns what bounds the keys that its handler reaches, if anything does. */
    static @Nullable Selector authorize(Session session, Transaction transaction, Command command, Request request) {
        try {
            command.checkArity(request);
            return session.engine()
                    .acl()
                    .authorize(
                            session,
                            command,
                            request,
                            transaction.isOpen() || session.engine().journal().isInTransaction());
        } catch (CommandException refusal) {
            throw refuse(transaction, command, refusal);
        }
    }

    private static CommandException refuse(Transaction transaction, Command command, CommandException refusal) {
        if (command.endsTransaction()) {
            transaction.discard();
            return Transaction.aborted(refusal);
        }
        transaction.refuse();
        return refusal;
    }
}
