package dev.mortise.replication;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mortise.api.Bytes;
import dev.mortise.api.Numbers;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What the changes after a snapshot take for granted. It travels in the snapshot's AUX fields.
 *
 * @param marks the versions and settings of the primary's modules
 */
record StreamStart(int database, List<List<Bytes>> marks) {
    private static final String DATABASE = "repl-stream-db";
    private static final String MARK = "mortise-expect-";

    static StreamStart of(Map<String, String> fields) {
        return new StreamStart(
                Math.clamp(Numbers.parseOr(Bytes.of(fields.getOrDefault(DATABASE, "0")), 0), 0, Integer.MAX_VALUE),
                fields.entrySet().stream()
                        .filter(field -> field.getKey().startsWith(MARK))
                        .map(field -> Stream.of(field.getValue().split(" ", -1))
                                .map(word -> Bytes.of(URLDecoder.decode(word, UTF_8)))
                                .toList())
                        .filter(mark -> mark.size() >= 2)
                        .toList());
    }

    Map<String, String> fields() {
        Map<String, String> fields = new HashMap<>(Map.of(DATABASE, Integer.toString(database)));
        marks.forEach(mark -> fields.put(
                MARK + mark.getFirst(),
                mark.stream()
                        .map(word -> URLEncoder.encode(word.toString(), UTF_8))
                        .collect(Collectors.joining(" "))));
        return fields;
    }
}
