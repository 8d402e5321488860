package dev.mortise.api;

/**
 * The code of a command: parse, look up, change, reply.
 *
 * <p>Handlers run one at a time and need no lock. The engine logs the command, counts memory and removes emptied keys.
 */
@FunctionalInterface
public interface Handler {
    /** Writes exactly one reply, or throws {@link CommandException} to reply with an error. */
    void handle(Call call);
}
