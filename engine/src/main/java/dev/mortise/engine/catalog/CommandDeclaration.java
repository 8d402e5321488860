package dev.mortise.engine.catalog;

import dev.mortise.api.Bytes;
import dev.mortise.api.CommandBuilder;
import dev.mortise.api.CommandFlag;
import dev.mortise.api.DataType;
import dev.mortise.api.Handler;
import dev.mortise.api.KeyUse;
import dev.mortise.api.Prefetcher;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Collects the declaration of one command. */
final class CommandDeclaration implements CommandBuilder {
    static final int MAX_NAME_LENGTH = 64;

    private static final String WORD = "[A-Za-z0-9_][A-Za-z0-9_.:-]{0," + (MAX_NAME_LENGTH - 1) + "}";
    private static final Pattern NAME = Pattern.compile(WORD + "( " + WORD + ")?");

    private final String name;
    private final String module;
    private final String group;
    private final Consumer<Command> completion;
    private final List<Argument> arguments = new ArrayList<>();
    private final List<Integer> checkedIntegers = new ArrayList<>();
    private final EnumSet<CommandFlag> flags = EnumSet.noneOf(CommandFlag.class);

    private List<KeyUse> uses = List.of();
    private List<String> categories = List.of();
    private String summary = "";
    private Command.@Nullable Prefetch<?> prefetch;
    private String event;
    private boolean completed;

    CommandDeclaration(String name, String module, String group, Consumer<Command> completion) {
        if (!NAME.matcher(name).matches()) {
            throw new IllegalArgumentException(
                    "the command name " + Bytes.of(name).quoted()
                            + " is invalid: use one word, or two for a subcommand, of up to " + MAX_NAME_LENGTH
                            + " letters, digits and _ . : -");
        }
        this.name = name;
        this.module = module;
        this.group = group;
        this.completion = completion;
        this.event = name.toLowerCase(Locale.ROOT).replace(' ', '-');
    }

    @Override
    public CommandBuilder key(String argument) {
        return add(Argument.of(argument, Argument.Kind.KEY));
    }

    @Override
    public CommandBuilder keys(String argument) {
        return add(Argument.of(argument, Argument.Kind.KEY).repeated());
    }

    @Override
    public CommandBuilder string(String argument) {
        return add(Argument.of(argument, Argument.Kind.STRING));
    }

    @Override
    public CommandBuilder strings(String argument) {
        return add(Argument.of(argument, Argument.Kind.STRING).repeated());
    }

    @Override
    public CommandBuilder integer(String argument) {
        checkedIntegers.add(arguments.size());
        return add(Argument.of(argument, Argument.Kind.INTEGER));
    }

    @Override
    public CommandBuilder integers(String argument) {
        checkedIntegers.add(arguments.size());
        return add(Argument.of(argument, Argument.Kind.INTEGER).repeated());
    }

    @Override
    public CommandBuilder syntax(String notation) {
        arguments.addAll(SyntaxParser.parse(notation));
        return this;
    }

    @Override
    public CommandBuilder uses(KeyUse... keyUses) {
        uses = List.of(keyUses);
        return this;
    }

    @Override
    public CommandBuilder categories(String... names) {
        categories = List.of(names);
        if (!categories.stream().allMatch(category -> category.matches("[a-z0-9_-]+"))) {
            throw new IllegalArgumentException(
                    "a category of '" + name + "' is invalid: use lower-case letters, digits and _ -");
        }
        return this;
    }

    @Override
    public CommandBuilder summary(String text) {
        summary = text;
        return this;
    }

    @Override
    public CommandBuilder event(String eventName) {
        event = eventName;
        return this;
    }

    @Override
    public CommandBuilder flags(CommandFlag... added) {
        flags.addAll(List.of(added));
        return this;
    }

    @Override
    public <T> CommandBuilder prefetch(DataType<T> type, Prefetcher<T> prefetcher) {
        prefetch = new Command.Prefetch<>(type, prefetcher);
        return this;
    }

    @Override
    public void run(Handler handler) {
        completed = true;
        try {
            completion.accept(new Command(
                    name.toLowerCase(Locale.ROOT).replace(' ', '|'),
                    new Command.Documentation(module, group, summary, List.copyOf(arguments), uses, categories),
                    Collections.unmodifiableSet(flags.clone()),
                    checkedIntegers,
                    prefetch,
                    event,
                    handler));
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("command '" + name + "' is invalid: " + e.getMessage(), e);
        }
    }

    void checkCompleted() {
        if (!completed) {
            throw new IllegalArgumentException("command '" + name + "' has no handler; end it with run(...)");
        }
    }

    private CommandBuilder add(Argument argument) {
        arguments.add(argument);
        return this;
    }
}
