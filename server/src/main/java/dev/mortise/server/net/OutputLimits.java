package dev.mortise.server.net;

import dev.mortise.api.Setting;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/** {@code client-output-buffer-limit}: for each class of client, how much it may leave unread. 0 is no limit. */
record OutputLimits(Limit normal, Limit replica, Limit pubsub) {
    /** A client is closed above the hard limit, and above the soft one once it has stayed there for some seconds. */
    record Limit(long hard, long soft, long softSeconds) {
        @Override
        public String toString() {
            return hard + " " + soft + " " + softSeconds;
        }
    }

    static final OutputLimits DEFAULT =
            new OutputLimits(new Limit(0, 0, 0), new Limit(256 << 20, 64 << 20, 60), new Limit(64 << 20, 0, 0));

    /** The classes that the text does not name keep their limits. */
    OutputLimits with(String text) {
        List<String> words = List.of(text.strip().toLowerCase(Locale.ROOT).split(" +"));
        if (words.size() % 4 != 0) {
            throw new IllegalArgumentException("Wrong number of arguments in buffer limit configuration.");
        }
        Function<String, Long> bytes = Setting.memory("", 0).parser();
        OutputLimits limits = this;
        for (int at = 0; at < words.size(); at += 4) {
            Limit limit = new Limit(
                    bytes.apply(words.get(at + 1)),
                    bytes.apply(words.get(at + 2)),
                    Setting.integer("", 0, 0, Integer.MAX_VALUE).parser().apply(words.get(at + 3)));
            limits = switch (words.get(at)) {
                case "normal" -> new OutputLimits(limit, limits.replica, limits.pubsub);
                case "replica", "slave" -> new OutputLimits(limits.normal, limit, limits.pubsub);
                case "pubsub" -> new OutputLimits(limits.normal, limits.replica, limit);
                default ->
                    throw new IllegalArgumentException("Invalid client class specified in buffer limit configuration.");
            };
        }
        return limits;
    }

    @Override
    public String toString() {
        return "normal " + normal + " slave " + replica + " pubsub " + pubsub;
    }
}
