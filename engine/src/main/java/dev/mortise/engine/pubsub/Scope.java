package dev.mortise.engine.pubsub;

import dev.mortise.api.Bytes;

/** The three ways to subscribe. Each has names of its own. */
public enum Scope {
    CHANNEL(""),
    PATTERN("p"),
    SHARD("s");

    private final String prefix;

    @SuppressWarnings("ImmutableEnumChecker") // Nothing writes to its array.
    private final Bytes messageLabel;

    Scope(String prefix) {
        this.prefix = prefix;
        this.messageLabel = Bytes.of(prefix + "message");
    }

    Bytes messageLabel() {
        return messageLabel;
    }

    /** The scope's form of a word such as {@code subscribe} or {@code message}. */
    public String word(String plain) {
        return prefix + plain;
    }
}
