package dev.mortise.engine.clients;

import dev.mortise.engine.Engine;
import dev.mortise.engine.Session;
import dev.mortise.engine.pubsub.Scope;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The open sessions. Guarded by the engine's lock. */
public final class Clients {
    private final Engine engine;
    private final Map<Long, Session> sessions = new LinkedHashMap<>();

    public Clients(Engine engine) {
        this.engine = engine;
    }

    /** For a session with a link, or one in the same process that has become a user's. */
    public void add(Session session) {
        sessions.put(session.id(), session);
    }

    public void remove(Session session) {
        sessions.remove(session.id());
    }

    public List<Session> all() {
        return List.copyOf(sessions.values());
    }

    public @Nullable Session withId(long id) {
        return sessions.get(id);
    }

    /** No further command of it runs. */
    public void kill(Session session) {
        session.close();
        remove(session);
        Link link = session.profile().link;
        if (link != null) {
            link.close();
        }
    }

    /** Its line in {@code CLIENT LIST}. */
    public String describe(Session session) {
        Profile profile = session.profile();
        Link link = profile.link;
        Tracking.Options tracking = profile.tracking;
        long now = engine.clock().millis();
        long input = link == null ? 0 : link.inputBytes();
        long output = session.unreadBytes();
        List<Object> fields = List.of(
                "id",
                session.id(),
                "addr",
                profile.address(),
                "laddr",
                link == null ? profile.address() : link.localAddress(),
                "fd",
                -1,
                "name",
                profile.name(),
                "age",
                (now - profile.createdMillis) / 1000,
                "idle",
                Math.max(0, now - profile.lastActiveMillis) / 1000,
                "flags",
                flags(session),
                "db",
                session.database(),
                "sub",
                session.subscriber().names(Scope.CHANNEL).size(),
                "psub",
                session.subscriber().names(Scope.PATTERN).size(),
                "ssub",
                session.subscriber().names(Scope.SHARD).size(),
                "multi",
                session.queuedCount(),
                "watch",
                session.watchedCount(),
                "qbuf",
                input,
                "qbuf-free",
                0,
                "argv-mem",
                0,
                "multi-mem",
                session.queuedBytes(),
                "obl",
                0,
                "oll",
                0,
                "omem",
                output,
                "tot-mem",
                input + output + session.queuedBytes(),
                "events",
                output > 0 ? "rw" : "r",
                "cmd",
                profile.lastCommand,
                "user",
                profile.user().name(),
                "redir",
                tracking == null ? -1 : tracking.redirect,
                "resp",
                session.protocol(),
                "lib-name",
                profile.attributes.getOrDefault("lib-name", ""),
                "lib-ver",
                profile.attributes.getOrDefault("lib-ver", ""),
                "tot-net-in",
                link == null ? 0 : link.bytesReceived(),
                "tot-net-out",
                link == null ? 0 : link.bytesSent());
        return IntStream.range(0, fields.size() / 2)
                .mapToObj(i -> fields.get(2 * i) + "=" + fields.get(2 * i + 1))
                .collect(Collectors.joining(" "));
    }

    private String flags(Session session) {
        Profile profile = session.profile();
        String flags = (engine.insight().monitors().has(session) ? "O" : "")
                + session.type().flag()
                + (session.queuedCount() >= 0 ? "x" : "")
                + (engine.waiters().has(session) || profile.isHeld ? "b" : "")
                + (profile.tracking == null ? "" : profile.tracking.broadcasts ? "tB" : "t")
                + (profile.isNeverEvicted ? "e" : "")
                + (profile.leavesKeysUntouched ? "T" : "");
        return flags.isEmpty() ? "N" : flags;
    }
}
