package dev.mortise.benchmarks.race;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rates of a sweep, worst first, and their geometric means. */
final class SweepReport {
    private static final int ROW_HEIGHT = 24;
    private static final int LABEL_WIDTH = 190;
    private static final int UNIT_WIDTH = 130;

    private record Row(SweepCase subject, Map<Contender, Double> rates) {
        /** To the faster peer, or NaN without one. */
        double ratio() {
            return rates.getOrDefault(Contender.MORTISE, Double.NaN)
                    / rates.entrySet().stream()
                            .filter(rate -> rate.getKey() != Contender.MORTISE)
                            .mapToDouble(Map.Entry::getValue)
                            .max()
                            .orElse(Double.NaN);
        }
    }

    private final String name;
    private final List<Contender> contenders;
    private final List<Row> rows = new ArrayList<>();

    SweepReport(String name, List<Contender> contenders) {
        this.name = name;
        this.contenders = contenders;
    }

    void add(SweepCase subject, Map<Contender, Double> rates) {
        rows.add(new Row(subject, rates));
    }

    private static double mean(List<Row> some, ToDoubleFunction<Row> figure) {
        return Math.exp(some.stream()
                .mapToDouble(figure)
                .filter(Double::isFinite)
                .map(Math::log)
                .average()
                .orElse(Double.NaN));
    }

    private static String print(String format, @Nullable Double value) {
        return value == null || value.isNaN() ? "" : String.format(Locale.ROOT, format, value);
    }

    String render() {
        MarkdownTable table = new MarkdownTable(Stream.of(
                        Stream.of("Commands a second"),
                        contenders.stream().map(Contender::title),
                        Stream.of("To faster peer"))
                .flatMap(part -> part)
                .toList());
        ToDoubleFunction<Row> ownRate = row -> row.rates.getOrDefault(Contender.MORTISE, Double.NaN);
        for (Row row : rows.stream()
                .sorted(Comparator.comparingDouble(Row::ratio).thenComparingDouble(ownRate))
                .toList()) {
            List<String> cells = new ArrayList<>(List.of(row.subject.name()));
            contenders.forEach(contender -> cells.add(print("%,.0f", row.rates.get(contender))));
            cells.add(print("%.2fx", row.ratio()));
            table.add(cells);
        }
        return "## " + name + "\n\n" + table.render() + "\nGeometric mean of " + rows.size() + ": "
                + print("%,.0f a second", mean(rows, ownRate)) + print(", %.2fx", mean(rows, Row::ratio))
                + ". Below 0.9x: "
                + rows.stream().filter(row -> row.ratio() < 0.9).count() + ".\n";
    }

    /** A bar for the mean of each family, over a line from its worst ratio to its best. */
    String chart() {
        Map<String, List<Row>> families = rows.stream()
                .filter(row -> Double.isFinite(row.ratio()))
                .collect(Collectors.groupingBy(row -> row.subject.family(), LinkedHashMap::new, Collectors.toList()));
        int bottom = ROW_HEIGHT * (families.size() + 1);
        StringBuilder svg = new StringBuilder(element(
                "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' font-family='sans-serif' font-size='13'>",
                x(4) + 20, bottom + 30));
        svg.append(element("<rect width='100%%' height='100%%' fill='white'/>"));
        svg.append(element(
                "<text x='%d' y='16'>Mortise's rate over the faster peer's: the mean, and the worst to the best</text>",
                LABEL_WIDTH));
        for (int ratio = 0; ratio <= 4; ratio++) {
            svg.append(element(
                    "<path d='M%d %d V%d' stroke='%s'/><text x='%1$d' y='%d' text-anchor='middle'>%dx</text>",
                    x(ratio), ROW_HEIGHT, bottom, ratio == 1 ? "black" : "lightgray", bottom + 18, ratio));
        }
        int y = ROW_HEIGHT;
        for (Map.Entry<String, List<Row>> family : families.entrySet()) {
            DoubleSummaryStatistics range =
                    family.getValue().stream().mapToDouble(Row::ratio).summaryStatistics();
            svg.append(element(
                    "<text x='%d' y='%d' text-anchor='end'>%s</text>", LABEL_WIDTH - 8, y + 16, family.getKey()));
            svg.append(element(
                    "<path d='M%d %d H%d' stroke='steelblue' stroke-width='15'/>",
                    x(0), y + 12, x(mean(family.getValue(), Row::ratio))));
            svg.append(element("<path d='M%d %d H%d' stroke='black'/>", x(range.getMin()), y + 12, x(range.getMax())));
            y += ROW_HEIGHT;
        }
        return svg + "</svg>\n";
    }

    private static int x(double ratio) {
        return LABEL_WIDTH + (int) (UNIT_WIDTH * Math.min(ratio, 4));
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private static String element(String format, Object... values) {
        return String.format(Locale.ROOT, format, values) + "\n";
    }
}
