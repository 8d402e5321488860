package dev.mortise.testkit;

import dev.mortise.api.spi.Request;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Commands in the order in which they ran. The clock moves on before each. */
record Script(List<Request> commands) {
    static final List<String> KEYS = List.of("a", "b", "c");
    static final Duration TIME_PER_COMMAND = Duration.ofMillis(137);

    private static final Duration MAX_SHRINKING_TIME = Duration.ofSeconds(20);

    Script firstHalf() {
        return new Script(commands.subList(0, (commands.size() + 1) / 2));
    }

    Script secondHalf() {
        return new Script(commands.subList((commands.size() + 1) / 2, commands.size()));
    }

    /** Leaves out ever shorter runs of commands, for as long as the rest still fails. */
    Script shrink(Predicate<Script> fails) {
        long start = System.nanoTime();
        List<Request> kept = commands;
        for (int run = Math.max(1, kept.size() / 2); run > 0; run /= 2) {
            for (int from = 0; from < kept.size() && System.nanoTime() - start < MAX_SHRINKING_TIME.toNanos(); ) {
                List<Request> fewer = new ArrayList<>(kept);
                fewer.subList(from, Math.min(from + run, fewer.size())).clear();
                if (fails.test(new Script(fewer))) {
                    kept = fewer;
                } else {
                    from += run;
                }
            }
        }
        return new Script(kept);
    }

    @Override
    public String toString() {
        return commands.stream()
                .map(command -> "    " + Transcript.print(command))
                .collect(Collectors.joining("\n"));
    }
}
