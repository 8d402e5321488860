package dev.mortise.engine.insight;

import dev.mortise.api.Bytes;
import dev.mortise.api.spi.Request;
import dev.mortise.engine.catalog.Command;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Keeps passwords out of what operators see of other clients' commands. */
final class Secrets {
    private static final Bytes REDACTED = Bytes.of("(redacted)");
    private static final Pattern SECRET_SETTING = Pattern.compile("(?i).*(pass(word)?|auth|secret|token|user)");

    private Secrets() {}

    static List<Bytes> wordsOf(Command command, Request request, int limit) {
        return IntStream.range(0, Math.min(limit, request.size()))
                .mapToObj(i -> isSecret(command, request, i) ? REDACTED : request.word(i))
                .toList();
    }

    private static boolean isSecret(Command command, Request request, int position) {
        return switch (command.name()) {
            case "auth" -> position > 0;
            case "hello", "acl|setuser", "acl|dryrun" -> position > 1;
            case "module|load", "module|loadex", "module|replace" -> position > 2;
            case "config|set" ->
                position > 2
                        && SECRET_SETTING
                                .matcher(request.word(position - 1).toString())
                                .matches();
            default -> false;
        };
    }
}
