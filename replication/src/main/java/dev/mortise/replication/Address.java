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
        if (!HOST.matcher(host).matches()) {
            throw new IllegalArgumentException("the host must be a name or an IP address");
        }
        if (port < 0 || port > 65535) {
            throw new IllegalArgumentException("Invalid master port");
        }
    }

    /** Reads {@code host port}. No words, or {@code no one}, give null. */
    static @Nullable Address parse(String text) {
        String[] words = text.strip().split(" +", -1);
        if (text.isBlank() || String.join(" ", words).equalsIgnoreCase("no one")) {
            return null;
        }
        if (words.length != 2) {
            throw new IllegalArgumentException("it takes a host and a port");
        }
        return new Address(words[0], Math.clamp(Numbers.parseOr(Bytes.of(words[1]), -1), -1, Integer.MAX_VALUE));
    }

    @Override
    public String toString() {
        return host + ":" + port;
    }
}
