package dev.mortise.benchmarks.race;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.mortise.Mortise;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One line of {@code sweep.txt} on one size of data. */
record SweepCase(String name, String family, List<String> commands, SweepData data) {
    private static final Pattern VALUE_SIZE = Pattern.compile("%(\\d+)");
    private static final int MAX_OWN_BYTES = 100_000_000;

    /** They act on everything or nothing, set up what others use, or are for a log. */
    private static final Pattern NOT_TIMED = Pattern.compile(
            "lolwut|flush.*|swapdb|keys|restore.*|pfdebug|xsetid|xcfgset|xidmprecord|object\\|freq|(function|module)\\|.*|(eval|fcall).*");

    static List<SweepCase> all(List<SweepData> sizes) throws IOException {
        List<SweepCase> cases = new ArrayList<>();
        String family = "";
        try (InputStream in = requireNonNull(SweepCase.class.getResourceAsStream("sweep.txt"))) {
            for (String line : new String(in.readAllBytes(), UTF_8)
                    .lines()
                    .filter(line -> !line.isBlank() && !line.startsWith("#"))
                    .toList()) {
                if (line.startsWith("[")) {
                    family = line.substring(1, line.length() - 1);
                    continue;
                }
                String[] parts = line.split(" = ", -1);
                List<String> commands = List.of(parts[0].split(" ; ", -1));
                String title = commands.stream()
                        .map(command -> command.split(" ", -1)[0])
                        .distinct()
                        .collect(Collectors.joining("+"));
                for (SweepData data : parts.length > 1 ? sizes.subList(0, 1) : sizes) {
                    cases.add(new SweepCase(
                            parts.length > 1 ? parts[1] : title + ", " + data.name(), family, commands, data));
                }
            }
        }
        return cases;
    }

    /** The data commands of Mortise's table that no case runs. */
    static List<String> missing(List<SweepCase> cases) {
        Set<String> timed = cases.stream()
                .flatMap(each -> each.commands.stream())
                .map(command -> command.toLowerCase(Locale.ROOT).split(" ", -1))
                .flatMap(words -> Stream.of(words[0], words[0] + "|" + words[Math.min(1, words.length - 1)]))
                .collect(Collectors.toSet());
        try (Mortise db = Mortise.builder().start()) {
            return Stream.of("read", "write")
                    .flatMap(category -> ((List<?>)
                                    requireNonNull(db.callText("COMMAND", "LIST", "FILTERBY", "ACLCAT", category)))
                            .stream())
                    .map(String::valueOf)
                    .filter(name ->
                            !timed.contains(name) && !NOT_TIMED.matcher(name).matches())
                    .toList();
        }
    }

    /** 0 unless the line names one. */
    int valueBytes() {
        Matcher size = VALUE_SIZE.matcher(commands.getFirst());
        return size.find() ? Integer.parseInt(size.group(1)) : 0;
    }

    /** The generator must be asked for its commands in order. */
    CommandGenerator generator() {
        String ownPrefix = "own" + name.hashCode();
        int keyCount = MAX_OWN_BYTES / Math.max(1, valueBytes());
        SweepData.Draw[] draw = new SweepData.Draw[1];
        return (n, random) -> {
            draw[0] = n % commands.size() == 0 ? data.draw(random, keyCount) : draw[0];
            return data.words(commands.get(n % commands.size()), draw[0], ownPrefix, random);
        };
    }
}
