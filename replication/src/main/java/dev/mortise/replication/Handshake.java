package dev.mortise.replication;

import static java.util.Objects.requireNonNullElse;

import dev.mortise.api.Bytes;
import java.io.IOException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a replica says before it gets data, and what the primary answers. */
final class Handshake {
    /** Valkey sends a snapshot with the deadlines of hash fields only to a replica that claims this. */
    private static final String VALKEY_VERSION = "9.1.0";

    private static final Pattern FULL = Pattern.compile("\\+FULLRESYNC (\\w{40}) (\\d{1,18})");
    private static final Pattern PARTIAL = Pattern.compile("\\+CONTINUE(?: (\\w{40}))?");

    sealed interface Answer {}

    /** A snapshot follows, as of this place in a history. */
    record Full(String id, long offset) implements Answer {}

    /** The changes follow from where the replica is. */
    record Partial(String id) implements Answer {}

    private Handshake() {}

    /** Says who the replica is. Options that the primary does not know are no failure. */
    static void introduce(PrimaryLink link, ReplicationSettings settings, int ownPort) throws IOException {
        String pong = link.call("PING");
        if (!pong.startsWith("+") && !pong.startsWith("-NOAUTH") && !pong.startsWith("-NOPERM")) {
            throw unexpected("PING", pong);
        }
        String password = settings.password.get();
        if (!password.isEmpty()) {
            String user = settings.user.get();
            String reply = user.isEmpty() ? link.call("AUTH", password) : link.call("AUTH", user, password);
            if (!reply.startsWith("+")) {
                // An error for an unknown command would repeat the arguments.
                throw new IOException("it does not accept 'masterauth' and 'masteruser': "
                        + Bytes.of(reply.split(" ", 2)[0]).quoted());
            }
        } else if (pong.startsWith("-NOAUTH")) {
            throw new IOException("it needs a password. Set 'masterauth'");
        }
        link.call(
                "REPLCONF",
                "listening-port",
                settings.announcedPort.get() == 0 ? ownPort : settings.announcedPort.get());
        if (!settings.announcedHost.get().isEmpty()) {
            link.call("REPLCONF", "ip-address", settings.announcedHost.get());
        }
        link.call("REPLCONF", "capa", "eof", "capa", "psync2", "capa", Wishes.MORTISE);
        link.call("REPLCONF", "version", VALKEY_VERSION);
    }

    /** Asks for what comes after a place in a history, or for everything. */
    static Answer ask(PrimaryLink link, @Nullable Full place) throws IOException {
        String reply = place == null ? link.call("PSYNC", "?", -1) : link.call("PSYNC", place.id, place.offset + 1);
        Matcher full = FULL.matcher(reply);
        Matcher partial = PARTIAL.matcher(reply);
        if (full.matches()) {
            return new Full(full.group(1), Long.parseLong(full.group(2)));
        }
        if (place != null && partial.matches()) {
            return new Partial(requireNonNullElse(partial.group(1), place.id));
        }
        throw unexpected("PSYNC", reply);
    }

    static IOException unexpected(String question, String reply) {
        return new IOException(
                "it answered " + question + " with " + Bytes.of(reply).quoted());
    }
}
