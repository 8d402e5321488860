package dev.mortise.types.string;

import static dev.mortise.api.CommandFlag.FAST;
import static dev.mortise.types.string.StringModule.TYPE;
import static dev.mortise.types.string.StringModule.read;

import dev.mortise.api.Arguments;
import dev.mortise.api.Bytes;
import dev.mortise.api.Call;
import dev.mortise.api.CommandException;
import dev.mortise.api.Encoding;
import dev.mortise.api.Expiry;
import dev.mortise.api.KeyUse;
import dev.mortise.api.Keys;
import dev.mortise.api.Numbers;
import dev.mortise.api.Registry;
import java.util.List;
import java.util.stream.IntStream;

/** Setting whole strings. */
final class SetCommands {
    private static final String PAIRS = "<key:key value>...";

    private static final int MAX_REFILLED_LENGTH = 2 << 20;

    private SetCommands() {}

    static void register(Registry registry) {
        registry.write("SET")
                .uses(KeyUse.WRITE_UNLESS_READ)
                .key("key")
                .string("value")
                .syntax("[NX|XX|" + Comparison.SYNTAX + "] [GET] [" + Expiry.SYNTAX + "|KEEPTTL]")
                .summary("Sets a key to a string, whatever it held.")
                .run(SetCommands::set);
        registry.write("SETNX")
                .uses(KeyUse.WRITE)
                .event("set")
                .key("key")
                .string("value")
                .flags(FAST)
                .summary("Sets a key that does not exist.")
                .run(SetCommands::setAllIfAbsent);
        registry.write("SETEX")
                .uses(KeyUse.WRITE)
                .event("set")
                .key("key")
                .integer("seconds")
                .string("value")
                .summary("Sets a string for some seconds.")
                .run(call -> setExpiring(call, Expiry.EX));
        registry.write("PSETEX")
                .uses(KeyUse.WRITE)
                .event("set")
                .key("key")
                .integer("milliseconds")
                .string("value")
                .summary("Sets a string for some milliseconds.")
                .run(call -> setExpiring(call, Expiry.PX));
        registry.write("GETSET")
                .event("set")
                .key("key")
                .string("value")
                .flags(FAST)
                .summary("Sets a string and returns the old one.")
                .run(SetCommands::exchange);
        registry.write("MSET")
                .uses(KeyUse.WRITE)
                .event("set")
                .syntax(PAIRS)
                .summary("Sets several strings at once.")
                .run(SetCommands::setAll);
        registry.write("MSETEX")
                .uses(KeyUse.WRITE)
                .event("")
                .syntax("numkeys:integer " + PAIRS + " [NX|XX] [" + Expiry.SYNTAX + "|KEEPTTL]")
                .summary("Sets several strings at once, with a deadline.")
                .run(SetCommands::setAllWithOptions);
        registry.write("MSETNX")
                .uses(KeyUse.WRITE)
                .event("set")
                .syntax(PAIRS)
                .summary("Sets several strings if none of their keys exists.")
                .run(SetCommands::setAllIfAbsent);
    }

    private static void set(Call call) {
        Bytes key = call.args().next();
        Bytes value = call.args().next();
        if (call.args().hasNext()) {
            setWithOptions(call, key, value);
        } else {
            call.keys().put(key, TYPE, toStore(call, key, value));
            call.reply().ok();
        }
    }

    private static void setWithOptions(Call call, Bytes key, Bytes value) {
        SetOptions options = SetOptions.read(call, true);
        if (options.returnsOld()) {
            call.reply().bulk(read(call, key));
        }
        boolean applies = options.admit(call, key);
        if (applies) {
            store(call, key, value, options.deadlineFor(call, key));
        }
        if (!options.returnsOld() && applies) {
            call.reply().ok();
        } else if (!options.returnsOld()) {
            call.reply().nil();
        }
    }

    private static void setAllWithOptions(Call call) {
        long count = Numbers.parseOr(call.args().next(), 0);
        if (count < 1 || count > Integer.MAX_VALUE) {
            throw new CommandException("ERR invalid numkeys value");
        }
        if (2 * count > call.args().remaining()) {
            throw new CommandException("ERR wrong number of key-value pairs");
        }
        List<Bytes> pairs = call.args().next(2 * count);
        SetOptions options = SetOptions.read(call, false);
        boolean applies = IntStream.range(0, (int) count).allMatch(i -> options.admit(call, pairs.get(2 * i)));
        for (int i = 0; applies && i < pairs.size(); i += 2) {
            store(call, pairs.get(i), pairs.get(i + 1), options.deadlineFor(call, pairs.get(i)));
            if (call.keys().exists(pairs.get(i))) {
                call.event(TYPE, "set", pairs.get(i)); // Redis announces it after the deadline here.
            }
        }
        call.reply().integer(applies);
    }

    private static void setExpiring(Call call, Expiry form) {
        Bytes key = call.args().next();
        long deadline = form.positiveDeadline(call, call.args().next());
        store(call, key, call.args().next(), deadline);
        call.reply().ok();
    }

    static void store(Call call, Bytes key, Bytes value, long deadline) {
        call.keys().put(key, TYPE, toStore(call, key, value), deadline);
        if (deadline == Keys.NO_DEADLINE) {
            call.logAs("SET", key, value);
        } else {
            call.logAs("SET", key, value, "PXAT", deadline);
        }
    }

    /** The collector would copy a new array of middling size twice, so the key's own is filled again if it fits. */
    private static StringValue toStore(Call call, Bytes key, Bytes value) {
        if (value.length() <= Encoding.MAX_INLINE_LENGTH || value.length() > MAX_REFILLED_LENGTH) {
            return StringValue.ofArgument(value);
        }
        StringValue old = StringModule.writeIfString(call.keys(), key);
        return old != null && old.refill(value) ? old : StringValue.ofArgument(value);
    }

    private static void exchange(Call call) {
        Bytes key = call.args().next();
        call.reply().bulk(read(call, key));
        store(call, key, call.args().next(), Keys.NO_DEADLINE);
    }

    private static void setAll(Call call) {
        checkPairs(call.args());
        putPairs(call);
        call.reply().ok();
    }

    private static void setAllIfAbsent(Call call) {
        checkPairs(call.args());
        for (int ahead = 0; ahead < call.args().remaining(); ahead += 2) {
            if (call.keys().exists(call.args().peek(ahead))) {
                call.reply().integer(false);
                return;
            }
        }
        putPairs(call);
        call.reply().integer(true);
    }

    private static void checkPairs(Arguments args) {
        if (args.remaining() % 2 != 0) {
            throw CommandException.wrongArity(args.command());
        }
    }

    private static void putPairs(Call call) {
        while (call.args().hasNext()) {
            call.keys()
                    .put(
                            call.args().next(),
                            TYPE,
                            StringValue.ofArgument(call.args().next()));
        }
    }
}
