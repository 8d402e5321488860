package dev.mortise.engine.access;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.mortise.api.Bytes;
import dev.mortise.api.CommandException;
import dev.mortise.api.Registry;
import dev.mortise.api.Setting;
import dev.mortise.api.spi.Request;
import dev.mortise.engine.Engine;
import dev.mortise.engine.Session;
import dev.mortise.engine.catalog.Command;
import dev.mortise.engine.catalog.CommandTable;
import dev.mortise.engine.catalog.Settings;
import dev.mortise.engine.pubsub.Scope;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The users of an engine, and the checks that their commands pass. Guarded by the engine's lock. */
public final class Acl {
    public static final Setting<String> PASSWORD =
            Setting.text("requirepass", "").checkedBy(Acl::checkIsText);

    private static final Set<String> BEFORE_AUTH = Set.of("auth", "hello", "quit", "reset");

    /** Rules of a Redis file may name these, though no command here has them. */
    private static final List<String> OTHER_CATEGORIES = List.of("array");

    private enum ChannelDefault {
        RESETCHANNELS,
        ALLCHANNELS
    }

    private final Engine engine;
    private final Supplier<ChannelDefault> channelDefault;
    private final SortedMap<String, User> users = new TreeMap<>(Map.of(User.DEFAULT_NAME, User.unrestricted()));
    private final DenialLog log;
    private String requiredPassword = "";

    public Acl(Engine engine, Registry registry) {
        this.engine = engine;
        channelDefault = registry.setting(Setting.choice("acl-pubsub-default", ChannelDefault.RESETCHANNELS));
        log = new DenialLog(engine, registry);
        Settings.follow(registry, PASSWORD, password -> {
            requiredPassword = password;
            put(withRequiredPassword(defaultUser()));
        });
    }

    private User withRequiredPassword(User user) {
        return user.with(
                requiredPassword.isEmpty()
                        ? List.of("nopass")
                        : List.of("resetpass", "#" + User.hash(requiredPassword.getBytes(UTF_8))),
                engine.catalog().commands());
    }

    /** Whether {@code requirepass} alone would make this user. */
    public boolean isImplied(User user) {
        return user.toString().equals(withRequiredPassword(User.unrestricted()).toString());
    }

    /** Whether this one, as the default user, would have another password than {@code requirepass}, or none. */
    public boolean overridesRequiredPassword(User user) {
        return !requiredPassword.isEmpty()
                && user.isEnabled()
                && (user.needsNoPassword() || !user.accepts(Bytes.of(requiredPassword)));
    }

    public static SortedSet<String> categories(CommandTable commands) {
        return Stream.concat(
                        commands.withSubcommands().flatMap(command -> command.categories().stream()),
                        OTHER_CATEGORIES.stream())
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** Bytes that are not UTF-8 have all become one character by now, which would make another and weaker password. */
    public static void checkIsText(String text) {
        if (text.indexOf('\uFFFD') >= 0) {
            throw new IllegalArgumentException(
                    "it must be UTF-8 text. Give any other password to ACL SETUSER, or as its #hash");
        }
    }

    public static boolean isOpenToAll(Command command) {
        return BEFORE_AUTH.contains(command.name());
    }

    public DenialLog log() {
        return log;
    }

    public Collection<User> users() {
        return users.values();
    }

    public @Nullable User user(String name) {
        return users.get(name);
    }

    public User defaultUser() {
        return requireNonNull(users.get(User.DEFAULT_NAME));
    }

    /** Who a connection is before it authenticates. */
    public User firstUser() {
        return defaultUser().isEnabled() && defaultUser().needsNoPassword() ? defaultUser() : User.NOBODY;
    }

    /**
     * Returns what rules make of a user, or of a new one. Nothing changes until it is {@link #put}.
     *
     * @throws IllegalArgumentException for a bad name, or a {@link User.BadRule}
     */
    public User derive(@Nullable User old, String name, List<Bytes> rules) {
        if (!User.isOneWord(name) || name.isEmpty()) {
            throw new IllegalArgumentException("Usernames can't contain spaces or null characters");
        }
        return (old == null ? new User(name, channelDefault.get() == ChannelDefault.ALLCHANNELS) : old)
                .with(
                        rules.stream()
                                .map(rule -> new String(rule.toArray(), ISO_8859_1))
                                .toList(),
                        engine.catalog().commands());
    }

    public void put(User user) {
        users.put(user.name(), user);
        updateClients();
    }

    /** Returns whether there was such a user. */
    public boolean remove(String name) {
        boolean existed = users.remove(name) != null;
        updateClients();
        return existed;
    }

    /** The default user stays as it is unless it is among them, so that {@code requirepass} cannot be lost by leaving it out. */
    public void replaceAll(Collection<User> all) {
        users.keySet().removeIf(name -> !name.equals(User.DEFAULT_NAME));
        all.forEach(user -> users.put(user.name(), user));
        updateClients();
    }

    /** A client whose user has gone, or has lost a channel that it listens to, is closed. */
    private void updateClients() {
        for (Session session : engine.clients().all()) {
            User before = session.profile().user();
            User now = before == User.NOBODY || before == User.TRUSTED ? before : users.get(before.name());
            if (now == null
                    || Stream.of(Scope.values())
                            .anyMatch(scope -> session.subscriber().names(scope).stream()
                                    .anyMatch(name -> !now.allowsChannel(name, scope == Scope.PATTERN)))) {
                engine.clients().kill(session);
            } else {
                session.profile().setUser(now);
            }
        }
    }

    /** Makes a session a user's, or throws Redis's error. */
    public void authenticate(Session session, Bytes name, Bytes password) {
        User user = users.get(name.toString());
        if (!Objects.requireNonNullElse(user, User.NOBODY).accepts(password) || user == null) {
            log.add(
                    session,
                    new Denial(Denial.Reason.AUTH, "AUTH"),
                    Denial.of(Denial.Reason.AUTH, name).object(),
                    false);
            throw new CommandException("WRONGPASS invalid username-password pair or user is disabled.");
        }
        session.profile().setUser(user);
        engine.clients().add(session);
    }

    /** Whether the session is a user's, as it becomes by itself once the default user needs no password. */
    public boolean isAuthenticated(Session session) {
        if (session.profile().user() == User.NOBODY) {
            session.profile().setUser(firstUser());
        }
        return session.profile().user() != User.NOBODY;
    }

    /** Throws unless the session's user may run a request. Returns what bounds the keys that its handler reaches, if anything does. */
    public @Nullable Selector authorize(Session session, Command command, Request request, boolean inTransaction) {
        if (isOpenToAll(command)) {
            return null;
        }
        if (!isAuthenticated(session)) {
            throw new CommandException("NOAUTH Authentication required.");
        }
        User user = session.profile().user();
        Selector selector = user.selectorFor(command, request);
        if (selector == null) {
            throw deny(session, requireNonNull(user.denial(command, request)), inTransaction);
        }
        // As in Redis, a command on a whole database is allowed or not as a whole.
        return command.isBuiltIn() && command.keySpecs().isEmpty() ? null : selector;
    }

    /** Logs a denial, and returns its error. */
    public CommandException deny(Session session, Denial denial, boolean inTransaction) {
        String name = session.profile().user().name();
        log.add(session, denial, name, inTransaction);
        return new CommandException(denial.reply(name));
    }
}
