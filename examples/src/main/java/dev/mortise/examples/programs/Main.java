package dev.mortise.examples.programs;

import dev.mortise.Mortise;
import java.util.Map;
import java.util.TreeMap;

/** Runs one example against an empty Mortise, which lives in memory and listens on a free loopback port. */
public final class Main {
    private interface Example {
        void run(String host, int port);
    }

    private static final Map<String, Example> EXAMPLES = new TreeMap<>(Map.of(
            "order-queue", OrderQueue::demo,
            "nearby-cars", NearbyCars::demo,
            "nearby-shops", NearbyShops::demo));

    private Main() {}

    public static void main(String[] args) {
        Example example = args.length == 1 ? EXAMPLES.get(args[0]) : null;
        if (example == null) {
            System.err.println("Usage: bin/example " + String.join("|", EXAMPLES.keySet()));
            System.exit(2);
            return;
        }
        try (Mortise server = Mortise.builder().port(0).start()) {
            example.run("127.0.0.1", server.port());
        }
    }
}
