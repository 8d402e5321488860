package dev.mortise.engine.catalog;

import dev.mortise.api.Bytes;
import dev.mortise.api.CommandException;
import dev.mortise.api.CommandFlag;
import dev.mortise.api.DataType;
import dev.mortise.api.Handler;
import dev.mortise.api.KeyUse;
import dev.mortise.api.Numbers;
import dev.mortise.api.Prefetcher;
import dev.mortise.api.spi.Request;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A declared command, subcommand, or container of subcommands. */
public final class Command {
    private static final Pattern ABOUT_THE_CONNECTION = Pattern.compile(
            "multi|exec|discard|(un)?watch|[ps]?(un)?subscribe|auth|hello|quit|reset|role|(acl|client)\\|.*");

    private final String name;
    private final Documentation documentation;
    private final boolean invocable;
    private final boolean mayRunScripts;
    private final Set<CommandFlag> flags;
    private final boolean writes;
    private final boolean grows;
    private final boolean endsTransaction;
    private final int arity;
    private final int nameWords;
    private final List<KeySpec> keySpecs;
    private final KeySpec.Run[] keyRuns;

    /** Pairs of first and last position, each counted from the end if negative. */
    private final int[] integerRanges;

    private final @Nullable Prefetch<?> prefetch;
    private final String event;
    private final Handler handler;
    private final CommandCounters counters;
    private final @Nullable CommandTable subcommands;
    private final boolean builtIn;
    private final boolean fast;
    private final List<String> categories;

    /**
     * How to load ahead in the value at the command's key.
     *
     * @param <T> the class of the value
     */
    public record Prefetch<T>(DataType<T> type, Prefetcher<T> prefetcher) {}

    /** What {@code COMMAND DOCS} tells. */
    public record Documentation(
            String module,
            String group,
            String summary,
            List<Argument> arguments,
            List<KeyUse> uses,
            List<String> categories) {
        Documentation(String module, String group, String summary, List<Argument> arguments) {
            this(module, group, summary, arguments, List.of(), List.of());
        }
    }

    Command(
            String name,
            Documentation documentation,
            Set<CommandFlag> flags,
            List<Integer> integers,
            @Nullable Prefetch<?> prefetch,
            String event,
            Handler handler) {
        this.name = name;
        this.event = event;
        this.endsTransaction = name.equals("exec");
        this.documentation = documentation;
        this.flags = flags;
        this.writes = flags.contains(CommandFlag.WRITE);
        this.grows = writes && !flags.contains(CommandFlag.SHRINKS);
        this.nameWords = name.contains("|") ? 2 : 1;
        ArgumentLayout layout = new ArgumentLayout(nameWords, documentation.arguments());
        this.arity = layout.arity();
        this.keySpecs = layout.keySpecs();
        this.keyRuns = keySpecs.stream().filter(KeySpec.Run.class::isInstance).toArray(KeySpec.Run[]::new);
        this.integerRanges = integers.stream()
                .flatMapToInt(index -> IntStream.of(layout.first(index), layout.last(index)))
                .toArray();
        this.prefetch = prefetch;
        this.handler = handler;
        this.counters = new CommandCounters();
        this.subcommands = null;
        this.fast = flags.contains(CommandFlag.FAST);
        this.mayRunScripts = endsTransaction || flags.contains(CommandFlag.SCRIPT);
        this.invocable =
                Collections.disjoint(flags, Set.of(CommandFlag.ADMIN, CommandFlag.NO_MULTI, CommandFlag.SCRIPT))
                        && !documentation.group().equals("scripting")
                        && !ABOUT_THE_CONNECTION.matcher(name).matches();
        this.categories = categoriesOf(documentation, flags);
        this.builtIn = documentation.module().equals(Catalog.BUILT_IN);
        if (prefetch != null && !startsWithKey()) {
            throw new IllegalArgumentException("a prefetcher needs a key as the first argument");
        }
    }

    /** The same command as a container. A declared one is part of several tables, each with its own subcommands. */
    Command(Command plain, CommandTable subcommands) {
        name = plain.name;
        documentation = plain.documentation;
        flags = plain.flags;
        writes = plain.writes;
        grows = plain.grows;
        endsTransaction = plain.endsTransaction;
        arity = plain.arity;
        nameWords = plain.nameWords;
        keySpecs = plain.keySpecs;
        keyRuns = plain.keyRuns;
        integerRanges = plain.integerRanges;
        prefetch = plain.prefetch;
        event = plain.event;
        handler = plain.handler;
        counters = plain.counters;
        builtIn = plain.builtIn;
        fast = plain.fast;
        mayRunScripts = plain.mayRunScripts;
        invocable = plain.invocable;
        categories = plain.categories;
        this.subcommands = subcommands;
    }

    /** What a handler that no request names runs as. It is in no table. */
    public static Command ofTasks(CommandFlag access) {
        return new Command(
                "task",
                new Documentation(Catalog.BUILT_IN, "server", "", List.of()),
                Set.of(access),
                List.of(),
                null,
                "write",
                call -> {});
    }

    public boolean isFast() {
        return fast;
    }

    /** Whether it is declared fast, or is a write that has proved so. */
    public boolean isQuick() {
        return fast || (writes && counters.hasProvedQuick());
    }

    /** Those that it declares. The request's arity must be right. */
    public List<Bytes> keysOf(Request request) {
        return keySpecs.stream()
                .map(spec -> spec.positions(request))
                .filter(Objects::nonNull)
                .flatMapToInt(IntStream::of)
                .mapToObj(request::word)
                .toList();
    }

    /** What it does with the key that has this place among its keys. */
    public KeyUse keyUse(int index) {
        List<KeyUse> uses = documentation.uses();
        return uses.isEmpty() ? (writes ? KeyUse.READ_WRITE : KeyUse.READ) : uses.get(Math.min(index, uses.size() - 1));
    }

    public boolean isBuiltIn() {
        return builtIn;
    }

    /** In lower case; a subcommand is {@code container|name}. */
    public String name() {
        return name;
    }

    public Documentation documentation() {
        return documentation;
    }

    public Set<CommandFlag> flags() {
        return flags;
    }

    public boolean writes() {
        return writes;
    }

    /** Whether it is {@code EXEC}, any refusal of which discards the transaction. */
    public boolean endsTransaction() {
        return endsTransaction;
    }

    /** Whether a handler or a script may invoke it. */
    public boolean isInvocable() {
        return invocable;
    }

    public boolean mayRunScripts() {
        return mayRunScripts;
    }

    /** Whether it may need more memory. */
    public boolean grows() {
        return grows;
    }

    /** The number of words with the name, negated if that is only the least. */
    public int arity() {
        return subcommands == null ? arity : -Math.abs(arity);
    }

    public int nameWords() {
        return nameWords;
    }

    public List<KeySpec> keySpecs() {
        return keySpecs;
    }

    /** Those of {@link #keySpecs} that are cheap enough to follow ahead of the command. Do not change the array. */
    public KeySpec.Run[] keyRuns() {
        return keyRuns;
    }

    public boolean startsWithKey() {
        return keyRuns.length > 0 && keyRuns[0].first() == nameWords;
    }

    public @Nullable Prefetch<?> prefetch() {
        return prefetch;
    }

    /** The keyspace event of the keys that it writes; empty for none. */
    public String event() {
        return event;
    }

    public Handler handler() {
        return handler;
    }

    public CommandCounters counters() {
        return counters;
    }

    public List<Command> subcommands() {
        return subcommands == null ? List.of() : subcommands.all();
    }

    /** The ACL categories, without their {@code @}. */
    public List<String> categories() {
        return categories;
    }

    private static List<String> categoriesOf(Documentation documentation, Set<CommandFlag> flags) {
        String group = documentation.categories().isEmpty() ? documentation.group() : "module";
        boolean writes = flags.contains(CommandFlag.WRITE);
        List<String> categories = new ArrayList<>();
        if (writes || (flags.contains(CommandFlag.READONLY) && !flags.contains(CommandFlag.SCRIPT))) {
            categories.add(writes ? "write" : "read");
        }
        if (flags.contains(CommandFlag.ADMIN)) {
            categories.addAll(List.of("admin", "dangerous"));
        } else if (flags.contains(CommandFlag.DANGEROUS)) {
            categories.add("dangerous");
        }
        categories.addAll(documentation.categories());
        switch (group) {
            case "module", "server" -> {}
            case "generic" -> categories.add("keyspace");
            case "transactions" -> categories.add("transaction");
            default -> categories.add(group.replace("-", ""));
        }
        categories.add(flags.contains(CommandFlag.FAST) ? "fast" : "slow");
        if (flags.contains(CommandFlag.BLOCKING)) {
            categories.add("blocking");
        }
        return categories;
    }

    public boolean acceptsWordCount(int words) {
        return arity > 0 ? words == arity : words >= -arity;
    }

    /** Ends the command with Redis's error unless the request has a number of words that fits the declaration. */
    public void checkArity(Request request) {
        if (!acceptsWordCount(request.size())) {
            throw CommandException.wrongArity(name);
        }
    }

    /** Ends the command with Redis's error unless its declared integers are such. The arity must be right. */
    public void checkIntegers(Request request) {
        int words = request.size();
        for (int i = 0; i < integerRanges.length; i += 2) {
            int last = Math.floorMod(integerRanges[i + 1], words);
            for (int position = Math.floorMod(integerRanges[i], words); position <= last; position++) {
                if (!Numbers.isLong(request.word(position))) {
                    throw CommandException.notAnInteger();
                }
            }
        }
    }

    @Nullable
    CommandTable subcommandTable() {
        return subcommands;
    }
}
