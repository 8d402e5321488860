package dev.mortise.replication;

import dev.mortise.api.Bytes;
import dev.mortise.api.Numbers;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Where a server listens. */
record Address(String host, int port) {
    /** A host goes into {@code INFO} and the config file, so it has nothing that could pass for more. */
    private static final Pattern HOST = Pattern.compile("[\\w.:%-]{1,255}");

    Address {
        if (port < 0 || port > 65535) {
            throw new IllegalArgumentException("Invalid master port");
        }
        if (!HOST.matcher(host).matches()) {
            throw new IllegalArgumentException("the host must be a name or an IP address");
        }
    }

    /** Reads the words of a setting. None give null. */
    static @Nullable Address parse(String text) {
        if (text.isBlank()) {
            return null;
        }
        String[] words = text.strip().split(" +", -1);
        if (words.length != 2) {
            throw new IllegalArgumentException("it takes a host and a port");
        }
        return parse(Bytes.of(words[0]), Bytes.of(words[1]));
    }

    /** {@code NO ONE} gives null. */
    static @Nullable Address parse(Bytes host, Bytes port) {
        return host.is("NO") && port.is("ONE")
                ? null
                : new Address(host.toString(), Math.clamp(Numbers.parseOr(port, -1), -1, Integer.MAX_VALUE));
    }

    @Override
    public String toString() {
        return host + ":" + port;
    }
}
