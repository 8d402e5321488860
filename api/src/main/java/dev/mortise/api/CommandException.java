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

    /** For a subclass whose stack trace is worth its cost. */
    protected CommandException(String message, boolean withStackTrace) {
        super(withCode(message), null, withStackTrace, withStackTrace);
    }

    /** Redis's error for options that do not fit. */
    public static CommandException syntax() {
        return new CommandException("ERR syntax error");
    }

    /** Redis's error for an argument that must be an integer. */
    public static CommandException notAnInteger() {
        return new CommandException("ERR value is not an integer or out of range");
    }

    /** Redis's error for an argument that must be a number. */
    public static CommandException notAFloat() {
        return new CommandException("ERR value is not a valid float");
    }

    /** Redis's error for a key of another type. */
    public static CommandException wrongType() {
        return new CommandException("WRONGTYPE Operation against a key holding the wrong kind of value");
    }

    /** Redis's error for too few or too many arguments, given the command's name in lower case. */
    public static CommandException wrongArity(String command) {
        return new CommandException("ERR wrong number of arguments for '" + command + "' command");
    }

    @Override
    public String getMessage() {
        return requireNonNull(super.getMessage());
    }

    private static String withCode(String message) {
        int end = 0;
        while (end < message.length()
                && ((message.charAt(end) >= 'A' && message.charAt(end) <= 'Z') || message.charAt(end) == '_')) {
            end++;
        }
        boolean hasCode = end > 1 && (end == message.length() || message.charAt(end) == ' ');
        return hasCode ? message : "ERR " + message;
    }
}
