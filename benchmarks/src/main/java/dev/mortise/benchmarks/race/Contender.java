package dev.mortise.benchmarks.race;

import java.nio.file.Path;
import java.util.List;

/** The servers that can take part, in the order of the report's columns. */
enum Contender {
    MORTISE("Mortise"),
    REDIS("Redis"),
    VALKEY("Valkey");

    private final String title;

    Contender(String title) {
        this.title = title;
    }

    String title() {
        return title;
    }

    /** The start of its command line, from the directories that {@code bin/race} names. */
    List<String> launcher() {
        return switch (this) {
            case MORTISE -> List.of(locate("mortise.root", ".", "bin/mortise"));
            case REDIS -> peer("redis/bin/redis-server");
            case VALKEY -> peer("valkey/bin/valkey-server");
        };
    }

    /** Left to themselves, the peers listen on every interface. */
    private static List<String> peer(String program) {
        return List.of(locate("mortise.peers", ".peers", program), "--bind", Server.LOOPBACK.getHostAddress());
    }

    private static String locate(String property, String defaultDirectory, String program) {
        return Path.of(System.getProperty(property, defaultDirectory), program).toString();
    }
}
