package dev.mortise.types.string;

import static dev.mortise.api.CommandFlag.FAST;
import static dev.mortise.api.CommandFlag.SHRINKS;
import static dev.mortise.types.string.StringModule.TYPE;
import static dev.mortise.types.string.StringModule.read;

import dev.mortise.api.Bytes;
import dev.mortise.api.Call;
import dev.mortise.api.Expiry;
import dev.mortise.api.Registry;

/** Reading whole strings. */
final class GetCommands {
    private GetCommands() {}

    static void register(Registry registry) {
        registry.read("GET").key("key").flags(FAST).summary("Returns a string.").run(GetCommands::get);
        registry.read("MGET")
                .keys("key")
                .flags(FAST)
                .summary("Returns several strings.")
                .run(GetCommands::getMany);
        registry.read("STRLEN")
                .key("key")
                .flags(FAST)
                .summary("Returns the length of a string.")
                .run(GetCommands::length);
        registry.write("GETDEL")
                .key("key")
                .flags(FAST, SHRINKS)
                .summary("Returns a string and deletes its key.")
                .run(GetCommands::getAndDelete);
        registry.write("GETEX")
                .key("key")
                .syntax("[" + Expiry.SYNTAX + "|PERSIST]")
                .flags(FAST, SHRINKS)
                .summary("Returns a string and changes its deadline.")
                .run(GetCommands::getAndExpire);
    }

    private static void get(Call call) {
        call.reply().bulk(read(call, call.args().next()));
    }

    private static void getMany(Call call) {
        call.reply().array(call.args().remaining());
        while (call.args().hasNext()) {
            StringValue value = call.keys().readIfType(call.args().next(), TYPE);
            call.reply().bulk(value == null ? null : value.bytes());
        }
    }

    private static void length(Call call) {
        Bytes value = read(call, call.args().next());
        call.reply().integer(value == null ? 0 : value.length());
    }

    private static void getAndDelete(Call call) {
        Bytes key = call.args().next();
        call.reply().bulk(read(call, key));
        call.keys().delete(key);
        call.logAs("DEL", key);
    }

    private static void getAndExpire(Call call) {
        Bytes key = call.args().next();
        ExpiryOption expiry = new ExpiryOption("PERSIST");
        while (call.args().hasNext()) {
            expiry.read(call.args());
        }
        Bytes value = read(call, key);
        call.reply().bulk(value);
        if (value != null && expiry.hasDeadline()) {
            long deadline = expiry.deadline(call);
            call.keys().expireAt(key, deadline);
            call.logAs("PEXPIREAT", key, deadline);
        } else if (value != null && expiry.hasAlternative()) {
            call.keys().persist(key);
            call.logAs("PERSIST", key);
        }
    }
}
