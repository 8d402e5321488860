package dev.mortise.types.set;

import static dev.mortise.api.CommandFlag.FAST;
import static dev.mortise.api.CommandFlag.SHRINKS;
import static dev.mortise.types.set.SetModule.TYPE;
import static dev.mortise.types.set.SetModule.read;

import dev.mortise.api.Arguments;
import dev.mortise.api.Bytes;
import dev.mortise.api.Call;
import dev.mortise.api.CommandException;
import dev.mortise.api.Registry;
import dev.mortise.api.ScanOptions;
import dev.mortise.structures.BytesSet;
import dev.mortise.types.collection.BatchedCommand;
import dev.mortise.types.collection.Picks;
import java.util.ArrayList;
import java.util.List;

/** Members in no particular order: at random, or a few at a time. */
final class SetSampleCommands {
    private SetSampleCommands() {}

    static void register(Registry registry) {
        registry.read("SRANDMEMBER")
                .key("key")
                .syntax("[count:integer]")
                .summary("Returns members at random.")
                .run(SetSampleCommands::random);
        registry.write("SPOP")
                .key("key")
                .syntax("[count:integer]")
                .flags(FAST, SHRINKS)
                .summary("Removes and returns members at random.")
                .run(SetSampleCommands::pop);
        registry.read("SSCAN")
                .key("key")
                .syntax(ScanOptions.SYNTAX)
                .summary("Lists members, a few at each call.")
                .run(SetSampleCommands::scan);
    }

    /** Reads the key, and ends the command if more than a count follows it. */
    private static Bytes keyBeforeCount(Arguments args) {
        if (args.remaining() > 2) {
            throw CommandException.syntax();
        }
        return args.next();
    }

    private static void random(Call call) {
        Bytes key = keyBeforeCount(call.args());
        if (!call.args().hasNext()) {
            Picks.replyWithOne(call, read(call, key));
            return;
        }
        Picks picks = Picks.read(call.args());
        BytesSet members = read(call, key);
        int count = picks.countAmong(members.size());
        call.reply().array(count);
        members.sample(
                call.random(),
                count,
                picks.areDistinct(),
                position -> call.reply().bulk(members.keyAt(position)));
    }

    private static void pop(Call call) {
        Bytes key = keyBeforeCount(call.args());
        if (call.args().hasNext()) {
            pop(call, key, call.args().nextAtLeast(0, "ERR value is out of range, must be positive"));
            return;
        }
        MemberSet set = call.keys().write(key, TYPE);
        if (set == null) {
            call.reply().nil();
            return;
        }
        BytesSet members = set.members();
        Bytes member = members.keyAt(members.random(call.random()));
        call.reply().bulk(member);
        call.logAs("SREM", key, member);
        members.remove(member);
    }

    private static void pop(Call call, Bytes key, long count) {
        BytesSet members = read(call, key);
        if (count == 0 || members.size() == 0) {
            call.reply().set(0);
        } else if (count >= members.size()) {
            SetModule.replyWithAll(call.reply(), members);
            call.event(TYPE, "spop", key);
            call.keys().delete(key);
            call.logAs("DEL", key);
        } else {
            popSome(call, key, members, (int) count);
        }
    }

    /** The reply comes first, so that nothing is taken if it is too large. */
    private static void popSome(Call call, Bytes key, BytesSet members, int count) {
        List<Bytes> popped = new ArrayList<>(count);
        call.reply().set(count);
        members.sample(call.random(), count, true, position -> {
            Bytes member = members.keyAt(position).copy();
            call.reply().bulk(member);
            popped.add(member);
        });
        BytesSet remaining = call.keys().writeOrCreate(key, TYPE).members();
        BatchedCommand logged = new BatchedCommand(call::logAs, "SREM", key);
        for (Bytes member : popped) {
            remaining.remove(member);
            logged.add(member);
        }
        logged.flush();
    }

    private static void scan(Call call) {
        Bytes key = call.args().next();
        long cursor = ScanOptions.readCursor(call.args());
        BytesSet members = read(call, key);
        List<Bytes> found = new ArrayList<>();
        long next = 0;
        if (members.size() > 0) {
            ScanOptions options = ScanOptions.read(cursor, call.args(), () -> false);
            next = members.scan(cursor, options.count(), position -> found.add(members.keyAt(position)));
            found.removeIf(member -> !options.matches(member));
        }
        ScanOptions.reply(call.reply(), next, found);
    }
}
