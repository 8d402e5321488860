package dev.mortise.engine.access;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.mortise.api.Bytes;
import dev.mortise.api.KeyUse;
import dev.mortise.api.spi.Request;
import dev.mortise.engine.catalog.Command;
import dev.mortise.engine.catalog.CommandTable;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A name with its passwords and permissions. It changes only while its rules are being read: {@link Acl} then puts it in the old one's place. */
public final class User {
    public static final String DEFAULT_NAME = "default";

    /** The host's own code, the modules' tasks and the log. */
    public static final User TRUSTED = unrestricted();

    /** A client that has yet to authenticate. */
    public static final User NOBODY = new User(DEFAULT_NAME, false);

    private final String name;
    private final boolean startsWithAllChannels;
    private final Set<String> passwordHashes = new LinkedHashSet<>();

    /** The first is the user's own. A command needs one that allows all of it. */
    private final List<Selector> selectors = new ArrayList<>();

    private boolean enabled;
    private boolean needsNoPassword;
    private boolean unrestricted;

    /** One of the rules is wrong. The message does not repeat it, as it may be a mistyped password. */
    public static final class BadRule extends IllegalArgumentException {
        private final int index;

        BadRule(int index, Throwable cause) {
            super(cause.getMessage(), cause);
            this.index = index;
        }

        public int index() {
            return index;
        }
    }

    User(String name, boolean startsWithAllChannels) {
        this.name = name;
        this.startsWithAllChannels = startsWithAllChannels;
        selectors.add(new Selector(startsWithAllChannels));
    }

    static User unrestricted() {
        return new User(DEFAULT_NAME, true).with(List.of("on", "nopass", "allkeys", "allcommands"), new CommandTable());
    }

    /** Whether it can be written among other words, and read back. */
    static boolean isOneWord(String text) {
        return text.chars().allMatch(c -> c > ' ' && c != '\uFFFD');
    }

    /**
     * Returns the user that more rules make of this one.
     *
     * @param rules with one char for each byte
     */
    User with(List<String> rules, CommandTable commands) {
        User next = new User(name, startsWithAllChannels);
        next.passwordHashes.addAll(passwordHashes);
        next.selectors.clear();
        selectors.forEach(selector -> next.selectors.add(selector.copy()));
        next.enabled = enabled;
        next.needsNoPassword = needsNoPassword;
        for (int i = 0; i < rules.size(); i++) {
            int first = i;
            while (rules.get(first).startsWith("(") && !rules.get(i).endsWith(")") && i + 1 < rules.size()) {
                i++;
            }
            try {
                next.apply(String.join(" ", rules.subList(first, i + 1)), commands);
            } catch (IllegalArgumentException e) {
                throw new BadRule(first, e);
            }
        }
        next.unrestricted = next.selectors.getFirst().allowsEverything();
        return next;
    }

    private void apply(String rule, CommandTable commands) {
        String rest = rule.isEmpty() ? "" : rule.substring(1);
        switch (rule.toLowerCase(Locale.ROOT)) {
            case "on", "off" -> enabled = rule.equalsIgnoreCase("on");
            case "nopass", "resetpass" -> {
                passwordHashes.clear();
                needsNoPassword = rule.equalsIgnoreCase("nopass");
            }
            case "", "sanitize-payload", "skip-sanitize-payload" -> {} // Every payload is checked.
            case "clearselectors" -> selectors.subList(1, selectors.size()).clear();
            case "reset" -> {
                Stream.of("resetpass", "off", "clearselectors").forEach(part -> apply(part, commands));
                selectors.set(0, new Selector(startsWithAllChannels));
            }
            case String other
            when other.startsWith(">") || other.startsWith("#") -> {
                passwordHashes.add(other.startsWith(">") ? hash(rest.getBytes(ISO_8859_1)) : checkedHash(rest));
                needsNoPassword = false;
            }
            case String other
            when other.startsWith("<") || other.startsWith("!") -> {
                if (!passwordHashes.remove(
                        other.startsWith("<") ? hash(rest.getBytes(ISO_8859_1)) : checkedHash(rest))) {
                    throw new IllegalArgumentException(
                            "The password you are trying to remove from the user does not exist");
                }
            }
            case String other when other.startsWith("(") -> addSelector(rest, commands);
            default -> selectors.getFirst().apply(asText(rule), commands);
        }
    }

    private void addSelector(String rest, CommandTable commands) {
        if (!rest.endsWith(")")) {
            throw new IllegalArgumentException("Unmatched parenthesis in acl selector");
        }
        Selector selector = new Selector(startsWithAllChannels);
        Stream.of(rest.substring(0, rest.length() - 1).split(" "))
                .filter(rule -> !rule.isEmpty())
                .forEach(rule -> selector.apply(asText(rule), commands));
        selectors.add(selector);
    }

    private static String asText(String bytes) {
        return new String(bytes.getBytes(ISO_8859_1), UTF_8);
    }

    private static String checkedHash(String hash) {
        if (!hash.matches("[0-9a-f]{64}")) {
            throw new IllegalArgumentException(
                    "The password hash must be exactly 64 characters and contain only lowercase hexadecimal characters");
        }
        return hash;
    }

    static String hash(byte[] password) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(password));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    boolean accepts(Bytes password) {
        byte[] given = hash(password.toArray()).getBytes(UTF_8);
        return enabled
                && (needsNoPassword
                        || passwordHashes.stream()
                                .anyMatch(hash -> MessageDigest.isEqual(hash.getBytes(UTF_8), given)));
    }

    /** Returns the selector that allows a request, or null. */
    @Nullable
    Selector selectorFor(Command command, Request request) {
        for (Selector selector : selectors) {
            if (selector.check(command, request) == null) {
                return selector;
            }
        }
        return null;
    }

    /** That of the selector which came nearest to allowing a request, or null if one does. */
    public @Nullable Denial denial(Command command, Request request) {
        return selectorFor(command, request) != null
                ? null
                : selectors.stream()
                        .map(selector -> requireNonNull(selector.check(command, request)))
                        .max(Comparator.comparing(Denial::reason))
                        .orElseThrow();
    }

    boolean allowsChannel(Bytes channel, boolean isPattern) {
        return selectors.stream().anyMatch(selector -> selector.allowsChannel(channel, isPattern));
    }

    public boolean mayRead(Bytes key) {
        return selectors.stream().anyMatch(selector -> selector.allowsKey(key, KeyUse.READ));
    }

    public String name() {
        return name;
    }

    public boolean isUnrestricted() {
        return unrestricted;
    }

    public boolean needsNoPassword() {
        return needsNoPassword;
    }

    boolean isEnabled() {
        return enabled;
    }

    public List<String> flags() {
        return Stream.of(enabled ? "on" : "off", needsNoPassword ? "nopass" : "", "sanitize-payload")
                .filter(flag -> !flag.isEmpty())
                .toList();
    }

    public Set<String> passwordHashes() {
        return passwordHashes;
    }

    public List<Selector> selectors() {
        return selectors;
    }

    /** Its line in {@code ACL LIST}. */
    @Override
    public String toString() {
        return Stream.of(
                        Stream.of("user", name),
                        flags().stream(),
                        passwordHashes.stream().map(hash -> "#" + hash),
                        Stream.of(selectors.getFirst().toString()),
                        selectors.stream().skip(1).map(selector -> "(" + selector + ")"))
                .flatMap(part -> part)
                .collect(Collectors.joining(" "));
    }
}
