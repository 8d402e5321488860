package dev.mortise.types.string;

import static dev.mortise.api.CommandFlag.FAST;
import static dev.mortise.api.CommandFlag.SHRINKS;

import dev.mortise.api.Arguments;
import dev.mortise.api.Bytes;
import dev.mortise.api.Call;
import dev.mortise.api.CommandException;
import dev.mortise.api.Registry;

/** Deleting a string only if it is as expected, and the digests that stand for long ones. */
final class CompareCommands {
    private CompareCommands() {}

    static void register(Registry registry) {
        registry.read("DIGEST")
                .key("key")
                .flags(FAST)
                .summary("Returns a hash of a string.")
                .run(CompareCommands::digest);
        registry.write("DELEX")
                .event("")
                .key("key")
                .syntax("[" + Comparison.SYNTAX + "]")
                .flags(FAST, SHRINKS)
                .summary("Deletes a key, or a string that passes a test.")
                .run(CompareCommands::deleteIf);
        registry.write("DELIFEQ")
                .event("")
                .key("key")
                .string("value")
                .flags(FAST, SHRINKS)
                .summary("Deletes a string if it equals the value.")
                .run(CompareCommands::deleteIfEqual);
    }

    private static void digest(Call call) {
        Bytes value = StringModule.read(call, call.args().next());
        call.reply().text(value == null ? null : Comparison.digest(value));
    }

    private static void deleteIf(Call call) {
        Arguments args = call.args();
        Bytes key = args.next();
        if (args.remaining() != 0 && args.remaining() != 2) {
            throw CommandException.wrongArity(args.command());
        }
        delete(call, key, !args.hasNext() || (call.keys().exists(key) && passes(call, key)));
    }

    private static boolean passes(Call call, Bytes key) {
        StringValue value = call.keys().readIfType(key, StringModule.TYPE);
        if (value == null) {
            throw new CommandException("ERR Key should be of string type if conditions are specified");
        }
        Comparison comparison = Comparison.named(call.args().next());
        if (comparison == null) {
            throw new CommandException("ERR Invalid condition. Use IFEQ, IFNE, IFDEQ, or IFDNE");
        }
        return comparison.holds(value.bytes(), call.args().next());
    }

    private static void deleteIfEqual(Call call) {
        Bytes key = call.args().next();
        delete(call, key, call.args().next().equals(StringModule.read(call, key)));
    }

    private static void delete(Call call, Bytes key, boolean wanted) {
        call.reply().integer(wanted && call.keys().delete(key));
        call.logAs("DEL", key);
    }
}
