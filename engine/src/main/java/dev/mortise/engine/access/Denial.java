package dev.mortise.engine.access;

import dev.mortise.api.Bytes;
import java.util.Locale;

/** Why a user may not run a command, in the terms of {@code ACL LOG}. */
public record Denial(Reason reason, String object) {
    /** From the first test that a command can fail to the last. */
    public enum Reason {
        AUTH,
        COMMAND,
        KEY,
        CHANNEL
    }

    private static final int MAX_OBJECT_LENGTH = 256;

    public static Denial ofKey(Bytes key) {
        return of(Reason.KEY, key);
    }

    static Denial of(Reason reason, Bytes object) {
        return new Denial(
                reason,
                object.slice(0, Math.min(object.length(), MAX_OBJECT_LENGTH)).toString());
    }

    String reasonName() {
        return reason.name().toLowerCase(Locale.ROOT);
    }

    public String explain(String user) {
        return "User " + user + " has no permissions to " + (reason == Reason.COMMAND ? "run" : "access") + " the '"
                + object + "' " + reasonName();
    }

    /** It names no key or channel, which a handler may have taken from data that the user may not see. */
    String reply(String user) {
        return "NOPERM " + (reason == Reason.COMMAND ? explain(user) : "No permissions to access a " + reasonName());
    }
}
