package dev.mortise.benchmarks.race;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.ToDoubleFunction;

/** The figures of a race in which less is better, and each round takes a fresh server of each contender through the same steps. */
final class Costs {
    /** A target that is not a ratio is for Mortise's own figure. */
    record Figure(String title, String target) {}

    @FunctionalInterface
    interface Round {
        void run(Contender contender) throws IOException, InterruptedException;
    }

    private final String name;
    private final Map<Figure, Map<Contender, List<Double>>> results = new LinkedHashMap<>();

    Costs(String name) {
        this.name = name;
    }

    /** Returns the medians as Markdown. */
    String measure(List<Contender> contenders, int rounds, Round steps) throws IOException, InterruptedException {
        List<Contender> order = new ArrayList<>(contenders);
        for (int round = 1; round <= rounds; round++, Collections.rotate(order, -1)) {
            for (Contender contender : order) {
                System.err.println(name + ": round " + round + ", " + contender.title());
                steps.run(contender);
            }
        }
        return render(contenders);
    }

    /** Records the seconds since a time, and returns the time now. */
    long recordTime(Figure figure, Server server, long startNanos) {
        record(figure, server, (System.nanoTime() - startNanos) / 1e9);
        return System.nanoTime();
    }

    void record(Figure figure, Server server, double value) {
        results.computeIfAbsent(figure, absent -> new EnumMap<>(Contender.class))
                .computeIfAbsent(server.contender(), absent -> new ArrayList<>())
                .add(value);
    }

    private String render(List<Contender> contenders) {
        List<String> headings = new ArrayList<>(List.of("Work"));
        contenders.forEach(contender -> headings.add(contender.title()));
        headings.addAll(List.of("Better peer to Mortise", "Target"));
        MarkdownTable table = new MarkdownTable(headings);
        results.forEach((figure, values) -> {
            ToDoubleFunction<Contender> median = contender -> Measurement.median(
                    requireNonNull(values.get(contender)).stream().mapToDouble(value -> value));
            List<String> row = new ArrayList<>(List.of(figure.title));
            contenders.forEach(
                    contender -> row.add(String.format(Locale.ROOT, "%.2f", median.applyAsDouble(contender))));
            OptionalDouble best = contenders.stream()
                    .filter(contender -> contender != Contender.MORTISE)
                    .mapToDouble(median)
                    .min();
            boolean hasRatio =
                    best.isPresent() && contenders.contains(Contender.MORTISE) && !figure.target.endsWith("%");
            row.add(
                    hasRatio
                            ? String.format(
                                    Locale.ROOT, "%.2fx", best.getAsDouble() / median.applyAsDouble(Contender.MORTISE))
                            : "");
            row.add(figure.target);
            table.add(row);
        });
        return "## " + name + "\n\n" + table.render();
    }
}
