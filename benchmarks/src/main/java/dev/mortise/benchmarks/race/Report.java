package dev.mortise.benchmarks.race;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import org.HdrHistogram.Histogram;

/** One suite's results, as Markdown. Ratios appear only when Mortise and at least one peer took part. */
final class Report {
    private final String suiteName;
    private final List<Contender> contenders;
    private final boolean hasRatios;
    private final MarkdownTable speedTable;
    private final MarkdownTable memoryTable;
    private Map<Contender, Long> previousResidentBytes = Map.of();

    Report(String suiteName, List<Contender> contenders) {
        this.suiteName = suiteName;
        this.contenders = contenders;
        hasRatios = contenders.contains(Contender.MORTISE) && contenders.size() > 1;

        List<String> speedHeadings = new ArrayList<>(List.of("Workload"));
        List<String> memoryHeadings = new ArrayList<>(List.of("Data", "Items"));
        for (Contender contender : contenders) {
            speedHeadings.add(contender.title());
            memoryHeadings.add(contender.title());
        }
        if (hasRatios) {
            speedHeadings.addAll(List.of("To faster peer", "Target"));
            memoryHeadings.add("To smaller peer");
        }
        contenders.forEach(contender -> speedHeadings.add(contender.title() + " wait"));
        speedTable = new MarkdownTable(speedHeadings);
        memoryTable = new MarkdownTable(memoryHeadings);
    }

    void addSpeed(String name, OptionalDouble target, Map<Contender, Measurement> speeds) {
        ToDoubleFunction<Contender> rate =
                contender -> requireNonNull(speeds.get(contender)).rate();
        List<String> row = new ArrayList<>(List.of(name));
        contenders.forEach(contender -> row.add(format("%,.0f", rate.applyAsDouble(contender))));
        if (hasRatios) {
            row.add(ratio(rate, ofPeers(rate).max().orElseThrow()));
            row.add(target.isPresent() ? format("%.1fx", target.getAsDouble()) : "");
        }
        for (Contender contender : contenders) {
            Histogram waits = requireNonNull(speeds.get(contender)).waits();
            row.add(millis(waits.getValueAtPercentile(99.9)) + " / " + millis(waits.getMaxValue()));
        }
        speedTable.add(row);
    }

    /** The first fill is charged the whole process, and a later one what the process has grown by since the last. */
    void addMemory(String name, long items, Map<Contender, Long> residentBytes) {
        Map<Contender, Long> before = previousResidentBytes;
        previousResidentBytes = residentBytes;
        ToDoubleFunction<Contender> perItem = contender ->
                (requireNonNull(residentBytes.get(contender)) - before.getOrDefault(contender, 0L)) / (double) items;
        List<String> row =
                new ArrayList<>(List.of(before.isEmpty() ? name : name + " (growth)", format("%,.0f", (double) items)));
        contenders.forEach(contender -> row.add(format("%,.1f", perItem.applyAsDouble(contender))));
        if (hasRatios) {
            row.add(ratio(perItem, ofPeers(perItem).min().orElseThrow()));
        }
        memoryTable.add(row);
    }

    String render() {
        return String.join(
                "\n",
                "## " + suiteName + "\n",
                "Commands per second, and the wait for a whole batch in milliseconds (p99.9 / worst):\n",
                speedTable.render(),
                "Resident bytes per item:\n",
                memoryTable.render());
    }

    private DoubleStream ofPeers(ToDoubleFunction<Contender> figure) {
        return contenders.stream()
                .filter(contender -> contender != Contender.MORTISE)
                .mapToDouble(figure);
    }

    private static String ratio(ToDoubleFunction<Contender> figure, double bestPeer) {
        return format("%.2fx", figure.applyAsDouble(Contender.MORTISE) / bestPeer);
    }

    private static String millis(long nanos) {
        return format("%.1f", nanos / 1e6);
    }

    private static String format(String pattern, double value) {
        return String.format(Locale.ROOT, pattern, value);
    }
}
