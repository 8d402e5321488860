package dev.mortise.engine.catalog;

import dev.mortise.api.InfoFields;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** The sources of the text of {@code INFO}. */
public final class InfoSections {
    private static final List<String> REDIS_ORDER = List.of(
            "server",
            "clients",
            "memory",
            "persistence",
            "threads",
            "stats",
            "replication",
            "cpu",
            "modules",
            "commandstats",
            "errorstats",
            "latencystats",
            "cluster",
            "keyspace");

    private final Map<String, List<Consumer<InfoFields>>> sources = new LinkedHashMap<>();

    InfoSections(List<LoadedModule.InfoSource> declared) {
        REDIS_ORDER.forEach(section -> sources.put(section, new ArrayList<>()));
        declared.forEach(info -> sources.computeIfAbsent(info.section(), name -> new ArrayList<>())
                .add(info.source()));
    }

    /** Prints the sections whose names, in lower case, pass the test. */
    public String print(Predicate<String> wanted) {
        StringBuilder text = new StringBuilder();
        InfoFields fields = (name, value) -> {
            String line = name + ":" + (value instanceof Boolean flag ? (flag ? 1 : 0) : value);
            text.append(line.replace('\r', ' ').replace('\n', ' ')).append("\r\n");
        };
        sources.forEach((section, sourcesOfSection) -> {
            if (wanted.test(section) && !sourcesOfSection.isEmpty()) {
                text.append(text.isEmpty() ? "# " : "\r\n# ");
                text.append((section.equals("cpu")
                                ? "CPU"
                                : Character.toUpperCase(section.charAt(0)) + section.substring(1))
                        + "\r\n");
                sourcesOfSection.forEach(source -> source.accept(fields));
            }
        });
        return text.toString();
    }
}
