package dev.mortise.server.config;

import dev.mortise.StartupException;
import dev.mortise.api.Bytes;
import dev.mortise.resp.ProtocolException;
import dev.mortise.resp.Words;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Reads Redis's command line: a config file if there is one, and then {@code --name value...} options, which win. */
public final class DirectiveParser {
    private static final String BYTE_ORDER_MARK = "\uFEFF";

    private DirectiveParser() {}

    public static List<Directive> parse(List<String> arguments) {
        List<Directive> directives = new ArrayList<>();
        int at = 0;
        if (!arguments.isEmpty() && !arguments.get(0).startsWith("-")) {
            directives.addAll(parseFile(Path.of(arguments.get(at++))));
        }
        while (at < arguments.size()) {
            String option = arguments.get(at++);
            if (!option.startsWith("--")) {
                throw new StartupException("expected an option such as --port, but found "
                        + Bytes.of(option).quoted());
            }
            List<String> words = new ArrayList<>(List.of(option.substring(2).split("[= ]", 2)));
            while (at < arguments.size() && !arguments.get(at).startsWith("--")) {
                words.add(arguments.get(at++));
            }
            directives.add(directive(words, "on the command line"));
        }
        return directives;
    }

    private static List<Directive> parseFile(Path file) {
        try {
            return parseText(Files.readString(file), file.toString());
        } catch (CharacterCodingException e) {
            throw new StartupException("the config file " + file + " is not UTF-8 text", e);
        } catch (IOException e) {
            throw new StartupException("cannot read the config file " + file + ": " + e, e);
        }
    }

    public static List<Directive> parseText(String text, String fileName) {
        List<String> lines = text.substring(text.startsWith(BYTE_ORDER_MARK) ? 1 : 0)
                .lines()
                .map(String::strip)
                .toList();
        List<Directive> directives = new ArrayList<>();
        for (int i = 0; i < lines.size(); i++) {
            String line = lines.get(i);
            String place = "line " + (i + 1) + " of " + fileName;
            try {
                if (!line.isEmpty() && !line.startsWith("#")) {
                    directives.add(directive(Words.split(line), "on " + place));
                }
            } catch (ProtocolException e) {
                throw new StartupException(place + " has unbalanced quotes", e);
            }
        }
        return directives;
    }

    private static Directive directive(List<String> words, String origin) {
        return new Directive(words.get(0), List.copyOf(words.subList(1, words.size())), origin);
    }
}
