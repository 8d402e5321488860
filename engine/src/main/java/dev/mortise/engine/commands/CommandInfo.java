package dev.mortise.engine.commands;

import dev.mortise.api.CommandFlag;
import dev.mortise.api.Reply;
import dev.mortise.engine.Holds;
import dev.mortise.engine.catalog.Catalog;
import dev.mortise.engine.catalog.Command;
import dev.mortise.engine.catalog.KeySpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Writes a command as {@code COMMAND INFO} shows it. */
final class CommandInfo {
    private CommandInfo() {}

    static void write(Reply reply, Command command) {
        reply.array(10);
        reply.text(command.name());
        reply.integer(command.arity());
        Replies.statusSet(reply, flags(command));
        KeySpec.Range range = fixedKeys(command);
        reply.integer(range.first());
        reply.integer(range.last());
        reply.integer(range.step());
        Replies.statusSet(
                reply,
                command.categories().stream().map(category -> "@" + category).toList());
        reply.set(0);
        reply.set(command.keySpecs().size());
        command.keySpecs().forEach(spec -> writeKeySpec(reply, command, spec));
        reply.set(command.subcommands().size());
        command.subcommands().forEach(subcommand -> write(reply, subcommand));
    }

    /** A declaration does not say what is done with each key, so these are the most that the command may do. */
    static List<String> keyFlags(Command command) {
        return command.writes() || Holds.mayWriteByScript(command)
                ? List.of("RW", "access", "update")
                : List.of("RO", "access");
    }

    private static List<String> flags(Command command) {
        List<String> flags = new ArrayList<>();
        command.flags().stream()
                .filter(flag -> flag != CommandFlag.SHRINKS)
                .forEach(flag -> flags.add(
                        flag == CommandFlag.BUSY
                                ? "allow_busy"
                                : flag == CommandFlag.SCRIPT
                                        ? "noscript"
                                        : flag.name().toLowerCase(Locale.ROOT)));
        if (command.grows()) {
            flags.add(1, "denyoom");
        }
        if (!command.documentation().module().equals(Catalog.BUILT_IN)) {
            flags.add("module");
        }
        if (!command.keySpecs().stream().allMatch(KeySpec.Range.class::isInstance)) {
            flags.add("movablekeys");
        }
        return flags;
    }

    /** The first key, last key and step of old clients: the ranges at the start, joined while they touch. */
    private static KeySpec.Range fixedKeys(Command command) {
        KeySpec.Range joined = new KeySpec.Range(0, 0, 0);
        for (KeySpec spec : command.keySpecs()) {
            if (spec instanceof KeySpec.Range range && joined.first() == 0) {
                joined = range;
            } else if (spec instanceof KeySpec.Range range && range.step() == 1 && range.first() == joined.last() + 1) {
                joined = new KeySpec.Range(joined.first(), range.last(), 1);
            }
        }
        return joined;
    }

    private static void writeKeySpec(Reply reply, Command command, KeySpec spec) {
        reply.map(3);
        reply.text("flags");
        Replies.statusSet(reply, keyFlags(command));
        switch (spec) {
            case KeySpec.Range(int first, int last, int step) -> {
                beginAtIndex(reply, first);
                findRange(reply, last < 0 ? last : last - first, step, 0);
            }
            case KeySpec.Counted(int countPosition, int step) -> {
                beginAtIndex(reply, countPosition);
                startPart(reply, "find_keys", "keynum", 3);
                Replies.field(reply, "keynumidx", 0);
                Replies.field(reply, "firstkey", 1);
                Replies.field(reply, "keystep", step);
            }
            case KeySpec.AfterWord(String word, int searchFrom) -> {
                beginAtWord(reply, word, searchFrom);
                findRange(reply, 0, 1, 0);
            }
            case KeySpec.FirstListAfterWord(String word, int searchFrom, int listCount) -> {
                beginAtWord(reply, word, searchFrom);
                findRange(reply, -1, 1, listCount);
            }
        }
    }

    private static void beginAtWord(Reply reply, String word, int searchFrom) {
        startPart(reply, "begin_search", "keyword", 2);
        Replies.field(reply, "keyword", word);
        Replies.field(reply, "startfrom", searchFrom);
    }

    private static void beginAtIndex(Reply reply, int index) {
        startPart(reply, "begin_search", "index", 1);
        Replies.field(reply, "index", index);
    }

    private static void findRange(Reply reply, int lastKey, int step, int limit) {
        startPart(reply, "find_keys", "range", 3);
        Replies.field(reply, "lastkey", lastKey);
        Replies.field(reply, "keystep", step);
        Replies.field(reply, "limit", limit);
    }

    private static void startPart(Reply reply, String part, String type, int fieldCount) {
        reply.text(part);
        reply.map(2);
        Replies.field(reply, "type", type);
        reply.text("spec");
        reply.map(fieldCount);
    }
}
