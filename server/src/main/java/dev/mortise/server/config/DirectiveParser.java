package dev.mortise.server.config;

import static java.util.Objects.requireNonNull;

import dev.mortise.StartupException;
import dev.mortise.api.Bytes;
import dev.mortise.api.Glob;
import dev.mortise.persistence.disk.IoErrors;
import dev.mortise.resp.ProtocolException;
import dev.mortise.resp.Words;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Reads Redis's command line: a config file if there is one, and then {@code --name value...} options, which win. */
public final class DirectiveParser {
    private static final String BYTE_ORDER_MARK = "\uFEFF";
    private static final int MAX_INCLUDE_DEPTH = 16;

    private DirectiveParser() {}

    public static Configuration parse(List<String> arguments) {
        Path file = arguments.isEmpty() || arguments.getFirst().startsWith("-") ? null : Path.of(arguments.getFirst());
        List<Directive> directives = new ArrayList<>();
        int at = 0;
        if (file != null) {
            directives.addAll(parseFile(file));
            at++;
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
        return new Configuration(withIncludes(directives, 0), file == null ? null : file.toAbsolutePath());
    }

    /** With the lines of the files that it includes in their places. */
    static List<Directive> parseFile(Path file) {
        return withIncludes(parseText(read(file), file.toString()), 0);
    }

    private static List<Directive> withIncludes(List<Directive> directives, int depth) {
        List<Directive> all = new ArrayList<>();
        for (Directive directive : directives) {
            if (!directive.name().equals("include")) {
                all.add(directive);
            } else if (depth == MAX_INCLUDE_DEPTH) {
                throw directive.refused("files include each other more than " + MAX_INCLUDE_DEPTH + " deep");
            } else {
                included(directive)
                        .forEach(file -> all.addAll(withIncludes(parseText(read(file), file.toString()), depth + 1)));
            }
        }
        return all;
    }

    /** The file's own name may have wildcards, which need not match any. */
    private static List<Path> included(Directive include) {
        try {
            Path path = Path.of(include.onlyWord()).toAbsolutePath();
            String name = String.valueOf(path.getFileName());
            if (!name.matches(".*[*?\\[].*")) {
                return List.of(path.toRealPath());
            }
            try (Stream<Path> files = Files.list(requireNonNull(path.getParent()))) {
                return files.filter(file -> Glob.matches(Bytes.of(name), Bytes.of(String.valueOf(file.getFileName()))))
                        .sorted()
                        .toList();
            }
        } catch (IOException e) {
            throw include.refused(IoErrors.describe(e));
        } catch (InvalidPathException e) {
            throw include.refused(e.getReason());
        }
    }

    static String read(Path file) {
        try {
            return Files.readString(file);
        } catch (CharacterCodingException e) {
            throw new StartupException("the config file " + file + " is not UTF-8 text", e);
        } catch (IOException e) {
            throw new StartupException("cannot read the config file " + file + ": " + IoErrors.describe(e), e);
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
