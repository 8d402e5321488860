package dev.mortise.engine.pubsub;

/** The three ways to subscribe. Each has names of its own. */
public enum Scope {
    CHANNEL(""),
    PATTERN("p"),
    SHARD("s");

    private final String prefix;

    Scope(String prefix) {
        this.prefix = prefix;
    }

    /** The scope's form of a word such as {@code subscribe} or {@code message}. */
    public String word(String plain) {
        return prefix + plain;
    }
}
