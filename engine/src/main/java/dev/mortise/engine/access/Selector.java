package dev.mortise.engine.access;

import dev.mortise.api.Bytes;
import dev.mortise.api.Glob;
import dev.mortise.api.KeyUse;
import dev.mortise.api.spi.Request;
import dev.mortise.engine.catalog.Command;
import dev.mortise.engine.catalog.CommandTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Commands, keys and channels that are allowed together. It changes only while its rules are being read. */
public final class Selector {
    private static final Bytes ANYTHING = Bytes.of("*");
    private static final Pattern KEY_RULE = Pattern.compile("(?s)(?:%([RrWw]+))?~(.*)");

    /** Rules that were written for Redis may name these. */
    private static final Pattern ABSENT_COMMANDS =
            Pattern.compile("(debug|migrate|failover|pfselftest|asking|hotkeys)(\\|\\w+)?|cluster\\|[\\w-]+");

    private record KeyPattern(Bytes glob, boolean read, boolean write) {
        @Override
        public String toString() {
            return (read && write ? "" : read ? "%R" : "%W") + "~" + glob;
        }
    }

    /** Each is {@code +} or {@code -} and then a category, a command, or a command and its first argument. The last that fits decides. */
    private final List<String> commandRules = new ArrayList<>(List.of("-@all"));

    private final List<KeyPattern> keys = new ArrayList<>();
    private final List<Bytes> channels = new ArrayList<>();

    Selector(boolean allChannels) {
        if (allChannels) {
            channels.add(ANYTHING);
        }
    }

    Selector copy() {
        Selector copy = new Selector(false);
        copy.commandRules.clear();
        copy.commandRules.addAll(commandRules);
        copy.keys.addAll(keys);
        copy.channels.addAll(channels);
        return copy;
    }

    /** Throws {@link IllegalArgumentException} with what is wrong, which never repeats the rule: it may be a mistyped password. */
    void apply(String rule, CommandTable commands) {
        Matcher keyRule = KEY_RULE.matcher(rule);
        switch (rule.toLowerCase(Locale.ROOT)) {
            case "allkeys", "~*" -> {
                keys.clear();
                addKeys(ANYTHING, "RW");
            }
            case "allchannels", "&*" -> {
                channels.clear();
                channels.add(ANYTHING);
            }
            case "resetkeys" -> keys.clear();
            case "resetchannels" -> channels.clear();
            case "allcommands" -> addCommandRule("+@all", commands);
            case "nocommands" -> addCommandRule("-@all", commands);
            case String other
            when keyRule.matches() ->
                addKeys(
                        pattern(keyRule.group(2), hasAllKeys(), "keys", "patterns"),
                        Objects.requireNonNullElse(keyRule.group(1), "RW").toUpperCase(Locale.ROOT));
            case String other
            when other.startsWith("&") -> {
                Bytes channel = pattern(rule.substring(1), channels.contains(ANYTHING), "channels", "channels");
                channels.remove(channel);
                channels.add(channel);
            }
            case String other when other.startsWith("+") || other.startsWith("-") -> addCommandRule(other, commands);
            default -> throw new IllegalArgumentException("Syntax error");
        }
    }

    private static Bytes pattern(String glob, boolean hasAll, String flag, String list) {
        if (hasAll) {
            throw new IllegalArgumentException("Adding a pattern after the * pattern (or the 'all" + flag
                    + "' flag) is not valid and does not have any effect. Try 'reset" + flag
                    + "' to start with an empty list of " + list);
        }
        if (!User.isOneWord(glob)) {
            throw new IllegalArgumentException("Syntax error");
        }
        return Bytes.of(glob);
    }

    private void addKeys(Bytes glob, String uses) {
        KeyPattern old = keys.stream()
                .filter(pattern -> pattern.glob.equals(glob))
                .findAny()
                .orElse(new KeyPattern(glob, false, false));
        keys.remove(old);
        keys.add(new KeyPattern(glob, old.read || uses.contains("R"), old.write || uses.contains("W")));
    }

    private void addCommandRule(String rule, CommandTable commands) {
        String subject = rule.substring(1);
        Command container = commands.named(subject.replaceFirst("\\|.*", ""));
        boolean isFirstArgument = rule.startsWith("+")
                && container != null
                && container.subcommands().isEmpty()
                && subject.matches("[^|]+\\|[^|]+")
                && User.isOneWord(subject);
        if (subject.equals("@all")) {
            commandRules.clear();
        } else if (subject.startsWith("@")
                ? !Acl.categories(commands).contains(subject.substring(1))
                : commands.named(subject) == null
                        && !isFirstArgument
                        && !ABSENT_COMMANDS.matcher(subject).matches()) {
            throw new IllegalArgumentException("Unknown command or category name in ACL");
        }
        commandRules.removeIf(old -> old.substring(1).equals(subject));
        commandRules.add(rule);
    }

    boolean allowsEverything() {
        return commandRules.equals(List.of("+@all")) && hasAllKeys() && channels.contains(ANYTHING);
    }

    private boolean hasAllKeys() {
        return keys.stream().anyMatch(pattern -> pattern.read && pattern.write && pattern.glob.equals(ANYTHING));
    }

    /** Returns null if it allows the request, whose arity must be right. */
    @Nullable
    Denial check(Command command, Request request) {
        if (!allowsCommand(command, request)) {
            return new Denial(Denial.Reason.COMMAND, command.name());
        }
        List<Bytes> declared = command.keysOf(request);
        for (int index = 0; index < declared.size(); index++) {
            if (!allowsKey(declared.get(index), command.keyUse(index))) {
                return Denial.ofKey(declared.get(index));
            }
        }
        int lastChannel = switch (command.name()) {
            case "publish", "spublish" -> 1;
            case "subscribe", "ssubscribe", "psubscribe" -> request.size() - 1;
            default -> 0;
        };
        for (int position = 1; position <= lastChannel; position++) {
            if (!allowsChannel(request.word(position), command.name().equals("psubscribe"))) {
                return Denial.of(Denial.Reason.CHANNEL, request.word(position));
            }
        }
        return null;
    }

    private boolean allowsCommand(Command command, Request request) {
        for (String rule : commandRules.reversed()) {
            if (fits(rule, command, request)) {
                return rule.startsWith("+");
            }
        }
        return false;
    }

    private static boolean fits(String rule, Command command, Request request) {
        String subject = rule.substring(1);
        String name = command.name();
        if (subject.startsWith("@")) {
            return subject.equals("@all") || command.categories().contains(subject.substring(1));
        }
        return name.equals(subject)
                || isWithin(name, subject)
                || (isWithin(subject, name)
                        && request.size() > 1
                        && request.word(1).is(subject.substring(name.length() + 1)));
    }

    private static boolean isWithin(String name, String container) {
        return name.startsWith(container) && name.startsWith("|", container.length());
    }

    /** With no use, any permission will do. */
    public boolean allowsKey(Bytes key, @Nullable KeyUse use) {
        for (KeyPattern pattern : keys) {
            boolean enough = use == null
                    || ((pattern.read || use == KeyUse.WRITE || use == KeyUse.WRITE_UNLESS_READ)
                            && (pattern.write || use == KeyUse.READ));
            if (enough && Glob.matches(pattern.glob, key)) {
                return true;
            }
        }
        return false;
    }

    /** A client's own pattern must be one of the user's, letter for letter. */
    boolean allowsChannel(Bytes name, boolean isPattern) {
        return channels.stream()
                .anyMatch(allowed ->
                        isPattern ? allowed.equals(ANYTHING) || allowed.equals(name) : Glob.matches(allowed, name));
    }

    public String commands() {
        return String.join(" ", commandRules);
    }

    public String keys() {
        return keys.stream().map(KeyPattern::toString).collect(Collectors.joining(" "));
    }

    public String channels() {
        return channels.stream().map(channel -> "&" + channel).collect(Collectors.joining(" "));
    }

    /** The rules that make it. */
    @Override
    public String toString() {
        return Stream.of(keys(), channels.contains(ANYTHING) ? "" : "resetchannels", channels(), commands())
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining(" "));
    }
}
