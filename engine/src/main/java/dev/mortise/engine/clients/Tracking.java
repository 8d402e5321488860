package dev.mortise.engine.clients;

import static java.util.Objects.requireNonNull;

import dev.mortise.api.Bytes;
import dev.mortise.api.CommandFlag;
import dev.mortise.api.Registry;
import dev.mortise.api.Reply;
import dev.mortise.api.Setting;
import dev.mortise.api.spi.Request;
import dev.mortise.engine.Session;
import dev.mortise.engine.catalog.Command;
import dev.mortise.engine.pubsub.Push;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.SequencedMap;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Client-side caching: tells clients when keys that they have read, or keys with their prefixes, change. Guarded by the engine's lock. */
public final class Tracking {
    private static final Bytes CHANNEL = Bytes.of("__redis__:invalidate");

    /** What {@code CLIENT TRACKING ON} has asked for. */
    public static final class Options {
        /** The client that is told, or 0 for this one. */
        public long redirect;

        public boolean broadcasts;
        public boolean optsIn;
        public boolean optsOut;
        public boolean skipsOwnWrites;
        public boolean redirectIsBroken;

        /** Whether {@code CLIENT CACHING} has turned the choice round for the next command. */
        public boolean makesException;

        public final NavigableSet<Bytes> prefixes = new TreeSet<>();

        private final Map<Bytes, Invalidation> latestByPrefix = new HashMap<>();
    }

    /** With no keys it stands for all. A broadcast takes further keys of its prefix until it is sent. */
    private static final class Invalidation implements Push {
        private static final int MAX_KEYS = 64;
        private static final int MAX_JOINING_KEY_LENGTH = 256;

        private final Set<Bytes> keys = new LinkedHashSet<>();
        private final long memory;
        private boolean sent;

        Invalidation(@Nullable Bytes key) {
            memory = 200L + (key == null ? 0 : key.length());
            if (key != null) {
                keys.add(key.copy());
            }
        }

        boolean join(Bytes key) {
            boolean fits = !sent && keys.size() < MAX_KEYS && key.length() <= MAX_JOINING_KEY_LENGTH;
            if (fits) {
                keys.add(key.copy());
            }
            return fits;
        }

        @Override
        public long memory() {
            return memory;
        }

        @Override
        public void writeTo(Reply reply) {
            sent = true;
            reply.push(reply.protocol() == 2 ? 3 : 2);
            if (reply.protocol() == 2) {
                reply.text("message");
                reply.bulk(CHANNEL);
            } else {
                reply.text("invalidate");
            }
            if (keys.isEmpty()) {
                reply.nil();
            } else {
                reply.array(keys.size());
                keys.forEach(reply::bulk);
            }
        }
    }

    private record BrokenRedirect(long id) implements Push {
        @Override
        public long memory() {
            return 32;
        }

        @Override
        public void writeTo(Reply reply) {
            reply.push(2);
            reply.text("tracking-redir-broken");
            reply.integer(id);
        }
    }

    private final Clients clients;
    private final Supplier<Integer> maxKeys;
    private final Set<Session> tracked = new LinkedHashSet<>();
    private final Set<Session> broadcasting = new LinkedHashSet<>();

    /** By id, so that a client that leaves need not be looked for. Oldest first, and for all databases together, as in Redis. */
    private final SequencedMap<Bytes, Set<Long>> readers = new LinkedHashMap<>();

    public Tracking(Clients clients, Registry registry) {
        this.clients = clients;
        maxKeys = registry.setting(Setting.integer("tracking-table-max-keys", 1_000_000, 0, Integer.MAX_VALUE));
        registry.info("clients", info -> info.add("tracking_clients", tracked.size()));
        registry.info("stats", info -> {
            info.add("tracking_total_keys", readers.size());
            info.add(
                    "tracking_total_prefixes",
                    broadcasting.stream()
                            .flatMap(session -> requireNonNull(session.profile().tracking).prefixes.stream())
                            .distinct()
                            .count());
        });
    }

    public boolean isOn() {
        return !tracked.isEmpty();
    }

    public void start(Session session, Options options) {
        session.profile().tracking = options;
        tracked.add(session);
        if (options.broadcasts) {
            broadcasting.add(session);
        }
    }

    public void stop(Session session) {
        session.profile().tracking = null;
        broadcasting.remove(session);
        if (tracked.remove(session) && tracked.isEmpty()) {
            readers.clear();
        }
    }

    /** Remembers the keys that a command has read. */
    public void afterCommand(Session session, Command command, Request request, boolean inTransaction) {
        Options options = session.profile().tracking;
        if (options == null || options.broadcasts || command.name().equals("client|caching")) {
            return;
        }
        if (command.flags().contains(CommandFlag.READONLY) && options.optsIn == options.makesException) {
            command.keysOf(request)
                    .forEach(key -> readers.computeIfAbsent(key.copy(), absent -> new HashSet<>(2))
                            .add(session.id()));
            while (maxKeys.get() > 0 && readers.size() > maxKeys.get()) {
                tellReaders(readers.firstEntry().getKey(), null);
            }
        }
        options.makesException &= inTransaction;
    }

    /** The writer is null if time or a lack of memory has changed the key. */
    public void changed(Bytes key, @Nullable Profile writer) {
        tellReaders(key, writer);
        for (Session session : broadcasting) {
            // No prefix starts with another, so only the nearest can fit.
            Bytes prefix = requireNonNull(session.profile().tracking).prefixes.floor(key);
            if (prefix != null
                    && startsWith(key, prefix)
                    && session.profile().user().mayRead(key)) {
                tell(session, key, prefix, writer);
            }
        }
    }

    public static boolean startsWith(Bytes key, Bytes prefix) {
        return key.length() >= prefix.length() && key.slice(0, prefix.length()).equals(prefix);
    }

    public void changedAll() {
        readers.clear();
        tracked.forEach(session -> tell(session, null, null, null));
    }

    private void tellReaders(Bytes key, @Nullable Profile writer) {
        for (long id : Objects.requireNonNullElse(readers.remove(key), Set.<Long>of())) {
            Session session = clients.withId(id);
            if (session != null && !broadcasting.contains(session)) {
                tell(session, key, null, writer);
            }
        }
    }

    private void tell(Session session, @Nullable Bytes key, @Nullable Bytes prefix, @Nullable Profile writer) {
        Options options = session.profile().tracking;
        if (options == null || (options.skipsOwnWrites && session.profile() == writer)) {
            return;
        }
        Session target = options.redirect == 0 ? session : clients.withId(options.redirect);
        if (target == null) {
            options.redirectIsBroken = true;
            if (session.protocol() > 2) {
                session.subscriber().deliver(new BrokenRedirect(options.redirect));
            }
        } else if (target.protocol() > 2
                || (options.redirect != 0 && target.subscriber().isSubscribed())) {
            Invalidation latest = prefix == null ? null : options.latestByPrefix.get(prefix);
            if (latest == null || key == null || !latest.join(key)) {
                Invalidation next = new Invalidation(key);
                if (prefix != null) {
                    options.latestByPrefix.put(prefix, next);
                }
                target.subscriber().deliver(next);
            }
        }
    }
}
