package dev.mortise.server.tools;

import com.google.gson.JsonObject;
import dev.mortise.api.Bytes;
import dev.mortise.api.Keys;
import dev.mortise.engine.Engine;
import dev.mortise.persistence.SavedData;
import java.io.IOException;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code mortise inspect}. */
@Command(
        name = "mortise inspect",
        description = "Prints each key with its database, its type and the bytes that it takes in Mortise's memory.")
final class Inspect extends Tool {
    @Option(names = "--largest", paramLabel = "N", description = "Prints only the N largest keys, largest first.")
    @Nullable
    Integer largest;

    @Option(names = "--json", description = "Prints a line of JSON for each key.")
    boolean json;

    private record Row(int database, Bytes key, String type, long bytes, long deadline) {}

    @Override
    int run(List<SavedData> found) throws IOException {
        if (largest != null && largest < 1) {
            return fail("--largest must be at least 1");
        }
        Engine engine = loadFirst(found);
        Map<String, LongSummaryStatistics> totals = new TreeMap<>();
        Comparator<Row> bySize = Comparator.comparingLong(Row::bytes);
        PriorityQueue<Row> kept = new PriorityQueue<>(bySize);
        if (!json) {
            out.println(line("db", "type", "bytes", "key"));
        }
        forEachKey(engine, (object, number) -> {
            String type = engine.keyspace().database(number).typeName(object);
            Row row = new Row(
                    number,
                    object.key(),
                    type,
                    engine.keyspace().database(number).memoryOf(object),
                    object.deadline());
            totals.computeIfAbsent(type, absent -> new LongSummaryStatistics()).accept(row.bytes);
            if (largest == null) {
                print(row);
            } else if (kept.add(row) && kept.size() > largest) {
                kept.remove();
            }
        });
        kept.stream().sorted(bySize.reversed()).forEach(this::print);
        if (!json) {
            out.println();
            totals.forEach((type, total) ->
                    out.println(line("", type, total.getSum(), "in " + count(total.getCount(), "key"))));
        }
        return out.checkError() ? FAILED : 0;
    }

    private void print(Row row) {
        if (!json) {
            out.println(line(row.database, row.type, row.bytes, row.key.quoted()));
            return;
        }
        JsonObject object = new JsonObject();
        object.addProperty("db", row.database);
        object.addProperty("key", row.key.toString());
        object.addProperty("key_base64", Base64.getEncoder().encodeToString(row.key.toArray()));
        object.addProperty("type", row.type);
        object.addProperty("bytes", row.bytes);
        if (row.deadline != Keys.NO_DEADLINE) {
            object.addProperty("expires_at_ms", row.deadline);
        }
        out.println(object);
    }

    private static String line(Object database, String type, Object bytes, String key) {
        return String.format("%3s  %-9s %12s  %s", database, type, bytes, key);
    }
}
