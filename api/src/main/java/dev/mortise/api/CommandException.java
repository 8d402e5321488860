package dev.mortise.api;

import static java.util.Objects.requireNonNull;

/** Ends a command with an error reply. It is an answer to the client, not a fault, and is not written to any log. */
public class CommandException extends RuntimeException {
    /**
     * Creates the reply.
     *
     * @param message the error, starting with a code in capitals such as {@code ERR}, which is added if there is none
     */
    public CommandException(String message) {
        this(message, false);
    }

    protected CommandException(String message, boolean withStackTrace) {
        super(withCode(message), null, withStackTrace, withStackTrace);
    }

    public static CommandException syntax() {
        return new CommandException("ERR syntax error");
    }

    public static CommandException notAnInteger() {
        return new CommandException("ERR value is not an integer or out of range");
    }

    public static CommandException notAFloat() {
        return new CommandException("ERR value is not a valid float");
    }

    public static CommandException wrongType() {
        return new CommandException("WRONGTYPE Operation against a key holding the wrong kind of value");
    }

    public static CommandException wrongArity(String command) {
        return new CommandException("ERR wrong number of arguments for '" + command + "' command");
    }

    @Override
    public String getMessage() {
        return requireNonNull(super.getMessage());
    }

    private static String withCode(String message) {
        int end = 0;
        while (end < message.length() && message.charAt(end) >= 'A' && message.charAt(end) <= 'Z') {
            end++;
        }
        boolean hasCode = end > 1 && (end == message.length() || message.charAt(end) == ' ');
        return hasCode ? message : "ERR " + message;
    }
}
