package dev.mortise.types.hash;

import dev.mortise.api.Bytes;
import dev.mortise.api.Keys;
import dev.mortise.api.Rewriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The few commands that changes to a hash are logged as. Every server with field expiry replays them. */
final class LoggedForms {
    private LoggedForms() {}

    static void expireAt(Rewriter.Commands log, Bytes key, long deadline, List<Bytes> fields) {
        emit(log, fields, "HPEXPIREAT", key, deadline, "FIELDS", fields.size());
    }

    /** Redis ignores an {@code HPERSIST} that it replays after the deadline, so the deadline is first moved away. */
    static void persist(Rewriter.Commands log, Bytes key, List<Bytes> fields) {
        expireAt(log, key, Hash.MAX_DEADLINE, fields);
        emit(log, fields, "HPERSIST", key, "FIELDS", fields.size());
    }

    static void delete(Rewriter.Commands log, Bytes key, List<Bytes> fields) {
        emit(log, fields, "HDEL", key);
    }

    static void set(Rewriter.Commands log, Bytes key, List<Bytes> fieldsAndValues) {
        emit(log, fieldsAndValues, "HSET", key);
    }

    /** As {@link #set}, and then gives back the deadlines that the fields have in the hash, which {@code HSET} drops. */
    static void setKeepingDeadlines(Rewriter.Commands log, Bytes key, List<Bytes> fieldsAndValues, Hash hash) {
        set(log, key, fieldsAndValues);
        Map<Long, List<Bytes>> byDeadline = new LinkedHashMap<>();
        for (int i = 0; i < fieldsAndValues.size(); i += 2) {
            long deadline = hash.deadline(fieldsAndValues.get(i));
            if (deadline != Keys.NO_DEADLINE) {
                byDeadline
                        .computeIfAbsent(deadline, absent -> new ArrayList<>())
                        .add(fieldsAndValues.get(i));
            }
        }
        byDeadline.forEach((deadline, fields) -> expireAt(log, key, deadline, fields));
    }

    private static void emit(Rewriter.Commands log, List<Bytes> rest, Object... start) {
        Object[] words = Arrays.copyOf(start, start.length + rest.size());
        for (int i = 0; i < rest.size(); i++) {
            words[start.length + i] = rest.get(i);
        }
        log.emit(words);
    }
}
