package dev.mortise.scripting;

import dev.mortise.api.Bytes;
import dev.mortise.api.Script;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A script or a function, ready to run.
 *
 * @param name a script's SHA-1
 * @param reference by which its sandbox keeps it
 * @param flagWords as it has declared them, or null for a script without a shebang
 */
record Compiled(
        String name,
        int reference,
        @Nullable List<String> flagWords,
        Set<Script.Flag> flags,
        @Nullable Bytes description) {
    static final List<String> KNOWN_FLAGS =
            List.of("no-writes", "allow-oom", "allow-stale", "no-cluster", "allow-cross-slot-keys");

    Compiled(String name, int reference, @Nullable List<String> flagWords, @Nullable Bytes description) {
        this(name, reference, flagWords, flagsOf(flagWords), description);
    }

    /** The flags about clusters hold by themselves on a single server. */
    private static Set<Script.Flag> flagsOf(@Nullable List<String> words) {
        Set<Script.Flag> flags = EnumSet.noneOf(Script.Flag.class);
        if (words != null) {
            flags.add(Script.Flag.DECLARED);
            Stream.of(Script.Flag.values())
                    .filter(flag ->
                            words.contains(flag.name().toLowerCase(Locale.ROOT).replace('_', '-')))
                    .forEach(flags::add);
        }
        return flags;
    }
}
