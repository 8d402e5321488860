package dev.mortise.engine.commands;

import static dev.mortise.engine.EngineCall.handler;

import dev.mortise.api.Arguments;
import dev.mortise.api.Bytes;
import dev.mortise.api.CommandException;
import dev.mortise.api.CommandFlag;
import dev.mortise.api.Expiry;
import dev.mortise.api.KeyUse;
import dev.mortise.api.Keys;
import dev.mortise.api.MalformedDataException;
import dev.mortise.api.Numbers;
import dev.mortise.api.Registry;
import dev.mortise.api.spi.TypedValue;
import dev.mortise.engine.EngineCall;
import dev.mortise.engine.ValueDumper;
import dev.mortise.engine.keyspace.RedisObject;
import dev.mortise.engine.keyspace.ValueLedger;
import java.util.List;

/** {@code DUMP} and {@code RESTORE}, for values of every type. */
final class DumpCommands {
    private static final long ABSENT = -1;

    private record RestoreOptions(boolean replace, boolean absolute, long idleSeconds, long frequency) {}

    private DumpCommands() {}

    static void register(Registry registry) {
        registry.read("DUMP")
                .key("key")
                .summary("Returns a key's value in the form that RESTORE takes.")
                .run(handler(DumpCommands::dump));
        // The log of a cluster's node has the second name for the keys that were migrated to it.
        for (String name : List.of("RESTORE", "RESTORE-ASKING")) {
            registry.write(name)
                    .uses(KeyUse.WRITE)
                    .flags(CommandFlag.DANGEROUS)
                    .key("key")
                    .syntax(
                            "ttl:integer serialized-value [REPLACE] [ABSTTL] [IDLETIME seconds:integer] [FREQ frequency:integer]")
                    .summary("Creates a key from what DUMP returned.")
                    .run(handler(DumpCommands::restore));
        }
    }

    private static void dump(EngineCall call) {
        RedisObject object = call.keys().find(call.args().next());
        if (object == null) {
            call.reply().nil();
            return;
        }
        call.keys().touch(object);
        call.reply()
                .bulk(Bytes.wrap(
                        call.engine().dumper().dump(call.keys().database().value(object))));
    }

    private static void restore(EngineCall call) {
        Bytes key = call.args().next();
        Bytes ttlWord = call.args().next();
        Bytes payload = call.args().next();
        RestoreOptions options = readOptions(call.args());
        if (!options.replace() && call.keys().exists(key)) {
            throw new CommandException("BUSYKEY Target key name already exists.");
        }
        long ttl = Numbers.parseLong(ttlWord);
        if (ttl < 0) {
            throw new CommandException("ERR Invalid TTL value, must be >= 0");
        }
        long deadline =
                ttl == 0 ? Keys.NO_DEADLINE : (options.absolute() ? Expiry.PXAT : Expiry.PX).deadline(call, ttl);
        if (deadline == Keys.NO_DEADLINE || deadline > call.keys().now()) {
            call.events().announceOnly("restore", call.session().database(), key);
        }
        put(call.keys(), key, load(call.engine().dumper(), key, payload), deadline);
        RedisObject object = call.keys().find(key);
        if (object != null) {
            call.engine()
                    .keyspace()
                    .usage()
                    .restore(
                            object,
                            options.idleSeconds(),
                            options.frequency(),
                            call.keys().now());
        }
        if (ttl != 0) {
            call.logAs("RESTORE", key, deadline, payload, "REPLACE", "ABSTTL");
        }
        call.reply().ok();
    }

    private static <T> void put(Keys keys, Bytes key, TypedValue<T> value, long deadline) {
        keys.put(key, value.type(), value.value(), deadline);
    }

    private static TypedValue<?> load(ValueDumper dumper, Bytes key, Bytes payload) {
        dumper.checkIntact(payload);
        try {
            TypedValue<?> value = dumper.restore(payload);
            if (value.isEmpty()) {
                ValueLedger.free(value);
                throw new MalformedDataException("the value is empty");
            }
            return value;
        } catch (MalformedDataException e) {
            throw new CommandException("ERR Bad data format: " + e.getMessage() + " (key " + key.quoted() + ")");
        }
    }

    private static RestoreOptions readOptions(Arguments args) {
        boolean replace = false;
        boolean absolute = false;
        long idleSeconds = ABSENT;
        long frequency = ABSENT;
        while (args.hasNext()) {
            if (args.nextIs("REPLACE")) {
                replace = true;
            } else if (args.nextIs("ABSTTL")) {
                absolute = true;
            } else if (frequency == ABSENT && args.nextIs("IDLETIME")) {
                idleSeconds = args.nextLong();
                if (idleSeconds < 0) {
                    throw new CommandException("ERR Invalid IDLETIME value, must be >= 0");
                }
            } else if (idleSeconds == ABSENT && args.nextIs("FREQ")) {
                frequency = args.nextLong();
                if (frequency < 0 || frequency > 255) {
                    throw new CommandException("ERR Invalid FREQ value, must be >= 0 and <= 255");
                }
            } else {
                throw CommandException.syntax();
            }
        }
        return new RestoreOptions(replace, absolute, idleSeconds, frequency);
    }
}
