package dev.mortise.api;

/** Redis's {@code proto-max-bulk-len}: the longest argument that a client may send, and the longest string it may build. */
public final class BulkLimit {
    /** The most bytes that a Java array is sure to hold. */
    public static final int MAX_ARRAY_LENGTH = Integer.MAX_VALUE - 16;

    /** It ends at 1 GB, so that a string still fits an array once it is framed as a reply, a dump or a logged command. */
    public static final Setting<Long> SETTING = Setting.memory("proto-max-bulk-len", 512 << 20, 1 << 20, 1 << 30);

    private BulkLimit() {}

    /** The limit for a command. A logged one passed the limit of its own day, so only the JVM's applies to it. */
    public static int of(Call call) {
        return call.isReplay() ? MAX_ARRAY_LENGTH : call.settings().get(SETTING).intValue();
    }
}
