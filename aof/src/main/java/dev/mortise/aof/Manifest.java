package dev.mortise.aof;

import static java.util.Objects.requireNonNull;

import dev.mortise.api.Bytes;
import dev.mortise.api.MalformedDataException;
import dev.mortise.api.Numbers;
import dev.mortise.resp.ProtocolException;
import dev.mortise.resp.Words;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The list of files that make up a log: a base, if there is one, and then the increments in order.
 *
 * @param history files that a peer has replaced and not yet deleted
 */
public record Manifest(@Nullable Part base, List<Part> increments, List<Part> history) {
    public static final Manifest EMPTY = new Manifest(null, List.of(), List.of());

    /** The start of the names of a log's files: Redis's default for {@code appendfilename}. */
    public static final String PREFIX = "appendonly.aof";

    public static final String FILE_NAME = PREFIX + ".manifest";

    /**
     * One file of the log.
     *
     * @param size what a base that we wrote must measure, or {@link #ANY_SIZE}. Redis and Valkey ignore it
     */
    public record Part(String fileName, long sequence, long size) {
        public static final long ANY_SIZE = -1;

        public Part(String fileName, long sequence) {
            this(fileName, sequence, ANY_SIZE);
        }
    }

    /**
     * Reads a manifest's text.
     *
     * @throws MalformedDataException with the line and the cause
     */
    public static Manifest parse(String text) {
        Map<String, List<Part>> parts = Map.of("b", new ArrayList<>(), "i", new ArrayList<>(), "h", new ArrayList<>());
        List<String> lines = text.lines().map(String::strip).toList();
        for (int i = 0; i < lines.size(); i++) {
            try {
                if (!lines.get(i).isEmpty() && !lines.get(i).startsWith("#")) {
                    parseLine(Words.split(lines.get(i)), parts);
                }
            } catch (ProtocolException | IllegalArgumentException e) {
                throw new MalformedDataException("on line " + (i + 1) + ": " + e.getMessage(), e);
            }
        }
        List<Part> bases = requireNonNull(parts.get("b"));
        Manifest manifest = new Manifest(
                bases.isEmpty() ? null : bases.get(0),
                List.copyOf(requireNonNull(parts.get("i"))),
                List.copyOf(requireNonNull(parts.get("h"))));
        if (bases.size() > 1 || manifest.parts().isEmpty()) {
            throw new MalformedDataException("it must list at least one file, and at most one base");
        }
        // History counts too: it is there to be deleted.
        List<String> names = parts.values().stream()
                .flatMap(List::stream)
                .map(Part::fileName)
                .toList();
        if (Set.copyOf(names).size() < names.size()) {
            throw new MalformedDataException("it lists a file twice");
        }
        return manifest;
    }

    private static void parseLine(List<String> words, Map<String, List<Part>> parts) {
        Map<String, String> fields = new HashMap<>();
        for (int i = 0; i + 1 < words.size(); i += 2) {
            fields.put(words.get(i).toLowerCase(Locale.ROOT), words.get(i + 1));
        }
        String name = fields.get("file");
        long sequence = Numbers.parseOr(Bytes.of(fields.getOrDefault("seq", "")), -1);
        String type = fields.getOrDefault("type", "");
        List<Part> ofType = parts.get(type);
        if (words.size() % 2 != 0 || name == null || sequence < 0 || ofType == null) {
            throw new IllegalArgumentException("expected 'file NAME seq NUMBER type b|i|h'");
        }
        if (Set.of("", ".", "..").contains(name) || name.chars().anyMatch(c -> c == '/' || c == '\\' || c == 0)) {
            throw new IllegalArgumentException("a file's name must not be empty or a path");
        }
        if (type.equals("i") && !ofType.isEmpty() && ofType.getLast().sequence >= sequence) {
            throw new IllegalArgumentException("the increments are out of order");
        }
        ofType.add(new Part(name, sequence, Numbers.parseOr(Bytes.of(fields.getOrDefault("size", "")), Part.ANY_SIZE)));
    }

    /** The files to load, in order. */
    public List<Part> parts() {
        return Stream.concat(Stream.ofNullable(base), increments.stream()).toList();
    }

    /** Names the base that would replace this one's. */
    public Part nextBase(boolean rdb) {
        long sequence = base == null ? 1 : base.sequence + 1;
        return new Part(PREFIX + "." + sequence + (rdb ? ".base.rdb" : ".base.aof"), sequence);
    }

    /** Names the increment that would follow this one's. */
    public Part nextIncrement() {
        long sequence = increments.isEmpty() ? 1 : increments.getLast().sequence + 1;
        return new Part(PREFIX + "." + sequence + ".incr.aof", sequence);
    }

    public Manifest withIncrement(Part increment) {
        return new Manifest(
                base, Stream.concat(increments.stream(), Stream.of(increment)).toList(), history);
    }

    /** The text of the file. */
    public String format() {
        StringBuilder text = new StringBuilder();
        Stream.ofNullable(base).forEach(part -> appendLine(text, part, "b"));
        history.forEach(part -> appendLine(text, part, "h"));
        increments.forEach(part -> appendLine(text, part, "i"));
        return text.toString();
    }

    private static void appendLine(StringBuilder text, Part part, String type) {
        text.append("file " + Words.quote(part.fileName) + " seq " + part.sequence + " type " + type);
        text.append(part.size == Part.ANY_SIZE ? "\n" : " size " + part.size + "\n");
    }
}
