package dev.mortise.tests.support;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the code blocks, fenced or indented, of the README and of the pages under {@code docs}. */
public final class Manual {
    private static final Pattern PART = Pattern.compile("(?m)^#+ (?<heading>.*)"
            + "|^ *(?<fence>```|~~~).*\\n(?<fenced>(?s:.*?))^ *\\k<fence>"
            + "|(?<=\\n\\n)(?<indented>(?:\\n* {4}.*\\n)+)");

    /** One example, with the name of its page's file and the heading above it. */
    public record Block(String page, String heading, String text) {
        /** Swaps a part that a test cannot use as it stands, such as an address. The part must be there. */
        public Block with(String part, Object replacement) {
            assertTrue(text.contains(part), () -> part + " is not in " + this);
            return new Block(page, heading, text.replace(part, replacement.toString()));
        }

        @Override
        public String toString() {
            return page + ": " + text.lines().findFirst().orElse("");
        }
    }

    private Manual() {}

    public static List<Path> pages() {
        return Io.call(() -> {
            try (Stream<Path> docs = Files.list(Repository.ROOT.resolve("docs"))) {
                return Stream.concat(Stream.of(Repository.ROOT.resolve("README.md")), docs.sorted())
                        .filter(file -> file.toString().endsWith(".md"))
                        .toList();
            }
        });
    }

    public static List<Block> blocks() {
        return pages().stream().flatMap(page -> blocksOf(page).stream()).toList();
    }

    /** The blocks, at least one, that a selector such as {@code "tools.md: bin/"} names by page and first characters. */
    public static List<Block> select(String selector) {
        List<Block> found = blocks().stream()
                .filter(block -> block.toString().startsWith(selector))
                .toList();
        assertFalse(found.isEmpty(), () -> "the manual has no " + selector);
        return found;
    }

    private static List<Block> blocksOf(Path page) {
        List<Block> blocks = new ArrayList<>();
        String heading = "";
        for (Matcher part = PART.matcher(Io.call(() -> Files.readString(page))); part.find(); ) {
            if (part.group("heading") != null) {
                heading = part.group("heading");
            } else {
                String text = part.group("fence") != null
                        ? part.group("fenced")
                        : part.group("indented").indent(-4);
                blocks.add(new Block(page.getFileName().toString(), heading, text));
            }
        }
        return blocks;
    }
}
