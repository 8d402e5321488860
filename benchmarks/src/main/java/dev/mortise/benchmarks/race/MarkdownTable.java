package dev.mortise.benchmarks.race;

import java.util.ArrayList;
import java.util.List;

/** A table padded to read well in a terminal too: a column of names, then columns of figures. */
final class MarkdownTable {
    private final List<List<String>> rows = new ArrayList<>();
    private final int[] widths;

    MarkdownTable(List<String> headings) {
        widths = new int[headings.size()];
        add(headings);
    }

    void add(List<String> cells) {
        rows.add(cells);
        for (int column = 0; column < widths.length; column++) {
            widths[column] = Math.max(widths[column], cells.get(column).length());
        }
    }

    String render() {
        List<String> rule = new ArrayList<>();
        for (int column = 0; column < widths.length; column++) {
            rule.add("-".repeat(widths[column] - 1) + (column == 0 ? "-" : ":"));
        }
        StringBuilder out = new StringBuilder();
        appendRow(rows.get(0), out);
        appendRow(rule, out);
        rows.stream().skip(1).forEach(row -> appendRow(row, out));
        return out.toString();
    }

    private void appendRow(List<String> cells, StringBuilder out) {
        for (int column = 0; column < widths.length; column++) {
            String cell = cells.get(column);
            String padding = " ".repeat(widths[column] - cell.length());
            out.append("| ")
                    .append(column == 0 ? cell + padding : padding + cell)
                    .append(' ');
        }
        out.append("|\n");
    }
}
