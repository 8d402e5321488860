package dev.mortise.server.config;

import dev.mortise.StartupException;
import dev.mortise.api.Bytes;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One line of a config file, or its equal.
 *
 * @param origin where it was given, to complete an error message
 */
public record Directive(String name, List<String> words, String origin) {
    public Directive {
        name = name.toLowerCase(Locale.ROOT);
    }

    String value() {
        return String.join(" ", words);
    }

    /** Further words are more likely a comment, or a misplaced file, than part of a name or password. */
    String onlyWord() {
        if (words.size() != 1) {
            throw refused(
                    words.isEmpty()
                            ? "it needs a value"
                            : "it takes one value. Quote one that has spaces, and give a comment its own line");
        }
        return words.getFirst();
    }

    StartupException refused(@Nullable String problem) {
        return new StartupException("the option " + Bytes.of(name).quoted() + " " + origin + " is invalid: " + problem);
    }
}
