package dev.mortise.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.mortise.Mortise;
import dev.mortise.tests.support.Repository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** The manual's table of commands is the registry's. {@code -Ddocs.update} rewrites it. */
class CommandTableTest {
    private static final Path MANUAL = Repository.ROOT.resolve("docs/compatibility.md");
    private static final String HEADER = "| Family | Commands |\n|---|---|\n";

    @Test
    void theManualListsEveryCommand() throws IOException {
        String manual = Files.readString(MANUAL);
        int start = manual.indexOf(HEADER) + HEADER.length();
        String generated = manual.substring(0, start) + rows() + manual.substring(manual.indexOf("\n\n", start));
        if (System.getProperty("docs.update") != null) {
            Files.writeString(MANUAL, generated);
        }
        assertEquals(generated, Files.readString(MANUAL), "run this test with -Ddocs.update");
    }

    private static String rows() {
        Map<String, Set<String>> families = new TreeMap<>();
        try (Mortise db = Mortise.builder().start()) {
            ((Map<?, ?>) db.callText("COMMAND", "DOCS")).forEach((name, value) -> {
                Map<?, ?> command = (Map<?, ?>) value;
                String subcommands = command.get("subcommands") instanceof Map<?, ?> all
                        ? all.keySet().stream()
                                .map(each -> each.toString().replaceFirst(".*\\|", ""))
                                .filter(each -> !each.equals("help"))
                                .sorted()
                                .collect(Collectors.joining("\\|", " ", ""))
                        : "";
                families.computeIfAbsent((String) command.get("group"), absent -> new TreeSet<>())
                        .add("`" + (name + subcommands).toUpperCase(Locale.ROOT) + "`");
            });
        }
        return families.entrySet().stream()
                .map(family -> "| " + family.getKey() + " | " + String.join(" ", family.getValue()) + " |")
                .collect(Collectors.joining("\n"));
    }
}
