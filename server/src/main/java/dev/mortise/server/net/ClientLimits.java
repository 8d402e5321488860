package dev.mortise.server.net;

import static java.util.Objects.requireNonNull;

import dev.mortise.api.BulkLimit;
import dev.mortise.api.Registry;
import dev.mortise.api.Setting;
import dev.mortise.engine.Engine;
import dev.mortise.engine.Session;
import dev.mortise.engine.Transaction;
import dev.mortise.engine.catalog.Settings;
import dev.mortise.engine.clients.ClientType;
import dev.mortise.engine.clients.Link;
import dev.mortise.resp.RequestParser;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Who may connect, and how much each client may cost. One that goes past a limit loses its connection, and nobody else notices. */
final class ClientLimits {
    private static final Logger LOG = LoggerFactory.getLogger(ClientLimits.class);
    private static final String PROTECTED =
            "DENIED Mortise is running in protected mode: its default user has no password, so it takes connections from this machine only."
                    + " Set 'requirepass' or give the user a password with ACL SETUSER. If everyone who can reach the port is trusted, set 'protected-mode no'.";

    private final Engine engine;
    private final Traffic traffic;
    private final Supplier<Boolean> protectedMode;
    private final Supplier<Integer> maxClients;
    private final Supplier<Integer> timeoutSeconds;
    private final Supplier<String> maxTotal;
    private volatile OutputLimits output = OutputLimits.DEFAULT;

    /** By session id, since when it has been above its soft limit. */
    private Map<Long, Long> lagging = Map.of();

    ClientLimits(Engine engine, Registry registry, Traffic traffic) {
        this.engine = engine;
        this.traffic = traffic;
        protectedMode = registry.setting(Setting.flag("protected-mode", true));
        maxClients = registry.setting(Setting.integer("maxclients", 10_000, 1, Integer.MAX_VALUE));
        timeoutSeconds = registry.setting(Setting.integer("timeout", 0, 0, Integer.MAX_VALUE));
        maxTotal = registry.setting(Setting.text("maxmemory-clients", "0").checkedBy(text -> bytesOf(text, 0)));
        Settings.follow(
                registry,
                Setting.of(
                        "client-output-buffer-limit",
                        OutputLimits.DEFAULT,
                        text -> output.with(text),
                        OutputLimits::toString),
                limits -> output = limits);
        registry.info("clients", info -> {
            List<Session> sessions = engine.clients().all();
            info.add("connected_clients", traffic.connected.get());
            info.add("maxclients", maxClients.get());
            info.add(
                    "client_recent_max_input_buffer",
                    sessions.stream()
                            .mapToLong(session -> session.bufferedBytes() - session.unreadBytes())
                            .max()
                            .orElse(0));
            info.add(
                    "client_recent_max_output_buffer",
                    sessions.stream().mapToLong(Session::unreadBytes).max().orElse(0));
            info.add(
                    "pubsub_clients",
                    sessions.stream()
                            .filter(session -> session.subscriber().isSubscribed())
                            .count());
            info.add(
                    "watching_clients",
                    sessions.stream()
                            .filter(session -> session.watchedCount() > 0)
                            .count());
        });
        registry.info(
                "memory",
                info -> info.add(
                        "mem_clients_normal",
                        engine.clients().all().stream()
                                .mapToLong(Session::bufferedBytes)
                                .sum()));
    }

    /** Returns the error for a new connection, which has been counted, or null if it may stay. */
    @Nullable
    String refusal(boolean isRemote) {
        if (traffic.connected.get() > maxClients.get()) {
            return "ERR max number of clients reached";
        }
        return isRemote
                        && protectedMode.get()
                        && engine.lock().call(() -> engine.acl().defaultUser().needsNoPassword())
                ? PROTECTED
                : null;
    }

    void applyTo(RequestParser parser, boolean isAuthenticated) {
        parser.limit(
                engine.catalog().settings().get(BulkLimit.SETTING).intValue(),
                engine.catalog().settings().get(Transaction.MAX_INPUT).intValue(),
                isAuthenticated);
    }

    boolean isPastHardLimit(Session session) {
        long hard = limitOf(session).hard();
        return hard > 0 && session.unreadBytes() > hard;
    }

    private OutputLimits.Limit limitOf(Session session) {
        return switch (session.type()) {
            case PUBSUB -> output.pubsub();
            case REPLICA -> output.replica();
            case NORMAL, MASTER -> output.normal();
        };
    }

    /** Closes the clients that are idle, that do not read, or that take the most while all take too much. Call it under the engine's lock. */
    void enforce() {
        long now = engine.clock().millis();
        Map<Long, Long> stillLagging = new HashMap<>();
        long total = 0;
        for (Session session : engine.clients().all()) {
            OutputLimits.Limit unread = limitOf(session);
            boolean lags = unread.soft() > 0 && session.unreadBytes() > unread.soft();
            long since = lags ? stillLagging.computeIfAbsent(session.id(), id -> lagging.getOrDefault(id, now)) : now;
            if (session.isLocal() || session.type() == ClientType.MASTER) {
                continue;
            }
            if (isPastHardLimit(session) || (lags && now - since >= 1000 * unread.softSeconds())) {
                close(
                        session,
                        session.type() == ClientType.REPLICA
                                ? "the replica has fallen further behind than 'client-output-buffer-limit' allows"
                                : "it does not read its replies",
                        traffic.outputDisconnections);
            } else if (timeoutSeconds.get() > 0 && idleMillis(session, now) > 1000L * timeoutSeconds.get()) {
                engine.clients().kill(session);
            } else {
                total += session.bufferedBytes();
            }
        }
        lagging = stillLagging;
        long limit = bytesOf(maxTotal.get(), engine.maxMemory());
        evict(total - (limit == 0 ? Runtime.getRuntime().maxMemory() / 2 : limit));
    }

    /** A size, or a percentage of the limit on memory. */
    private static long bytesOf(String text, long maxMemory) {
        return text.endsWith("%")
                ? maxMemory / 100 * Setting.integer("", 0, 0, 100).parser().apply(text.substring(0, text.length() - 1))
                : Setting.memory("", 0).parser().apply(text);
    }

    /** A client that waits for the server is not idle, nor is one in the middle of a slow transfer. */
    private long idleMillis(Session session, long now) {
        Link link = requireNonNull(session.profile().link);
        long moved = link.bytesReceived() + link.bytesSent() - link.outputBytes();
        boolean isMoving = moved != session.profile().bytesMoved && link.inputBytes() + link.outputBytes() > 0;
        session.profile().bytesMoved = moved;
        if (isMoving
                || session.type() != ClientType.NORMAL
                || engine.waiters().has(session)
                || engine.insight().monitors().has(session)
                || link.isWaiting()) {
            session.profile().lastActiveMillis = now;
        }
        return now - session.profile().lastActiveMillis;
    }

    private void evict(long excess) {
        if (excess <= 0) {
            return;
        }
        // Measured once, as other threads change the figures.
        List<Map.Entry<Session, Long>> largestFirst = engine.clients().all().stream()
                .filter(session -> !session.isLocal() && !session.profile().isNeverEvicted)
                .map(session -> Map.entry(session, session.bufferedBytes()))
                .sorted(Map.Entry.<Session, Long>comparingByValue().reversed())
                .toList();
        long left = excess;
        for (Map.Entry<Session, Long> client : largestFirst) {
            if (left > 0 && client.getValue() > 0) {
                close(
                        client.getKey(),
                        "the clients take too much memory, and it takes the most",
                        traffic.evictedClients);
                left -= client.getValue();
            }
        }
    }

    void close(Session session, String reason, LongAdder count) {
        LOG.warn("Closing the connection from {}: {}", session.profile().address(), reason);
        count.increment();
        engine.clients().kill(session);
    }
}
