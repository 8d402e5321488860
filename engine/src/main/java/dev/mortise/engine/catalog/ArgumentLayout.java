package dev.mortise.engine.catalog;

import java.util.ArrayList;
import java.util.List;

/** Works out from a command's arguments how many words it takes, and which of them are what. */
final class ArgumentLayout {
    private final int nameWords;
    private final List<Argument> arguments;

    ArgumentLayout(int nameWords, List<Argument> arguments) {
        this.nameWords = nameWords;
        this.arguments = arguments;
    }

    /** As Redis has it: the number of words, negated if that is only the least. */
    int arity() {
        int words = nameWords + Argument.minWords(arguments);
        return Argument.haveFixedWidth(arguments) ? words : -words;
    }

    /** Where an argument's first word is: a position, or a negative distance from the end. */
    int first(int index) {
        List<Argument> before = arguments.subList(0, index);
        if (Argument.haveFixedWidth(before)) {
            return earliest(index);
        }
        if (arguments.get(index).multiple()) {
            throw unplaceable(index);
        }
        return fromEnd(index);
    }

    /** Where an argument's last word is, in the terms of {@link #first}. */
    int last(int index) {
        return arguments.get(index).multiple() ? fromEnd(index) : first(index);
    }

    private int fromEnd(int index) {
        List<Argument> after = arguments.subList(index + 1, arguments.size());
        if (!Argument.haveFixedWidth(after)) {
            throw unplaceable(index);
        }
        return -1 - Argument.minWords(after);
    }

    List<KeySpec> keySpecs() {
        List<KeySpec> specs = new ArrayList<>();
        for (int index = 0; index < arguments.size(); index++) {
            Argument argument = arguments.get(index);
            if (argument.kind() == Argument.Kind.KEY && argument.token() != null && argument.multiple()) {
                specs.add(firstOfLists(index, argument.token()));
                continue;
            }
            boolean startsWithKey = isBareKey(argument)
                    || (argument.kind() == Argument.Kind.BLOCK
                            && argument.token() == null
                            && isBareKey(argument.children().get(0)));
            if (startsWithKey) {
                specs.add(positionalKeys(index));
            }
            List<Argument> rest =
                    startsWithKey ? argument.children().stream().skip(1).toList() : List.of(argument);
            addKeysAfterWords(rest, index, specs);
        }
        return List.copyOf(specs);
    }

    private static boolean isBareKey(Argument argument) {
        return argument.kind() == Argument.Kind.KEY && argument.token() == null;
    }

    private KeySpec positionalKeys(int index) {
        if (!Argument.haveFixedWidth(arguments.subList(0, index))) {
            throw unplaceable(index);
        }
        Argument argument = arguments.get(index);
        int step = argument.multiple() ? argument.minWordsIfPresent() : 1;
        return index > 0 && arguments.get(index - 1).name().equals("numkeys")
                ? new KeySpec.Counted(first(index) - 1, step)
                : new KeySpec.Range(first(index), last(index), step);
    }

    private KeySpec firstOfLists(int index, String token) {
        List<Argument> others = arguments.subList(index + 1, arguments.size());
        if (!others.stream().allMatch(list -> list.multiple() && list.minWords() == 1)) {
            throw unplaceable(index);
        }
        return new KeySpec.FirstListAfterWord(token, earliest(index), 1 + others.size());
    }

    /** The first position at which an argument can be. */
    private int earliest(int index) {
        return nameWords + Argument.minWords(arguments.subList(0, index));
    }

    private void addKeysAfterWords(List<Argument> candidates, int index, List<KeySpec> specs) {
        for (Argument argument : candidates) {
            if (argument.kind() == Argument.Kind.KEY) {
                String token = argument.token();
                if (token == null || argument.multiple()) {
                    throw unplaceable(index);
                }
                specs.add(new KeySpec.AfterWord(token, earliest(index)));
            }
            addKeysAfterWords(argument.children(), index, specs);
        }
    }

    private IllegalArgumentException unplaceable(int index) {
        return new IllegalArgumentException("the place of its argument '"
                + arguments.get(index).name() + "' cannot be told, as the number of words around it varies");
    }
}
