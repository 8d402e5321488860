package dev.mortise.engine.access;

import dev.mortise.api.Registry;
import dev.mortise.api.Reply;
import dev.mortise.api.Setting;
import dev.mortise.engine.Engine;
import dev.mortise.engine.Session;
import dev.mortise.engine.commands.Replies;
import java.util.ArrayDeque;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** {@code ACL LOG}: the latest denials, with those that repeat within a minute counted together. */
public final class DenialLog {
    private static final long GROUPING_MILLIS = 60_000;
    private static final int GROUPING_DEPTH = 10;

    private record Kind(Denial denial, String context, String user) {}

    private record Entry(Kind kind, long id, long count, long created, long updated, String client) {}

    private final Engine engine;
    private final Supplier<Integer> maxLength;
    private final ArrayDeque<Entry> entries = new ArrayDeque<>();
    private final Map<Denial.Reason, Long> totals = new EnumMap<>(Denial.Reason.class);
    private long nextId;

    DenialLog(Engine engine, Registry registry) {
        this.engine = engine;
        maxLength = registry.setting(Setting.integer("acllog-max-len", 128, 0, Integer.MAX_VALUE));
        engine.statistics().onReset(totals::clear);
        registry.info(
                "stats",
                info -> Stream.of(Denial.Reason.values())
                        .forEach(reason -> info.add(
                                "acl_access_denied_"
                                        + (reason == Denial.Reason.COMMAND
                                                ? "cmd"
                                                : reason.name().toLowerCase(Locale.ROOT)),
                                totals.getOrDefault(reason, 0L))));
    }

    void add(Session session, Denial denial, String user, boolean inTransaction) {
        long now = engine.clock().millis();
        Kind kind = new Kind(denial, inTransaction ? "multi" : "toplevel", user);
        Entry earlier = entries.stream()
                .limit(GROUPING_DEPTH)
                .filter(entry -> entry.kind.equals(kind) && now - entry.updated <= GROUPING_MILLIS)
                .findFirst()
                .orElse(null);
        String client = engine.clients().describe(session);
        if (earlier != null) {
            entries.remove(earlier);
        }
        entries.addFirst(
                earlier == null
                        ? new Entry(kind, nextId++, 1, now, now, client)
                        : new Entry(kind, earlier.id, earlier.count + 1, earlier.created, now, client));
        while (entries.size() > maxLength.get()) {
            entries.removeLast();
        }
        totals.merge(denial.reason(), 1L, Long::sum);
    }

    public void clear() {
        entries.clear();
    }

    public void reply(Reply reply, long count) {
        reply.array(Math.clamp(count, 0, entries.size()));
        entries.stream().limit(Math.max(0, count)).forEach(entry -> {
            reply.map(10);
            Replies.field(reply, "count", entry.count);
            Replies.field(reply, "reason", entry.kind.denial.reasonName());
            Replies.field(reply, "context", entry.kind.context);
            Replies.field(reply, "object", entry.kind.denial.object());
            Replies.field(reply, "username", entry.kind.user);
            reply.text("age-seconds");
            reply.decimal((engine.clock().millis() - entry.updated) / 1000.0);
            Replies.field(reply, "client-info", entry.client);
            Replies.field(reply, "entry-id", entry.id);
            Replies.field(reply, "timestamp-created", entry.created);
            Replies.field(reply, "timestamp-last-updated", entry.updated);
        });
    }
}
