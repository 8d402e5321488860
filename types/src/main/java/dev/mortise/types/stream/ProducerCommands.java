package dev.mortise.types.stream;

import static dev.mortise.api.CommandFlag.FAST;
import static dev.mortise.api.CommandFlag.SHRINKS;

import dev.mortise.api.Arguments;
import dev.mortise.api.Bytes;
import dev.mortise.api.Call;
import dev.mortise.api.CommandException;
import dev.mortise.api.KeyUse;
import dev.mortise.api.Registry;
import dev.mortise.api.Setting;

/** The limits and records of a stream's idempotent producers. */
final class ProducerCommands {
    private static final Setting<Integer> SECONDS =
            Setting.integer("stream-idmp-duration", Producers.USUAL_LIMIT, 1, Producers.MAX_SECONDS);
    private static final Setting<Integer> SIZE =
            Setting.integer("stream-idmp-maxsize", Producers.USUAL_LIMIT, 1, Producers.MAX_SIZE);

    private ProducerCommands() {}

    static void register(Registry registry) {
        registry.setting(SECONDS);
        registry.setting(SIZE);
        registry.write("XCFGSET")
                .uses(KeyUse.WRITE)
                .key("key")
                .syntax("[IDMP-DURATION idmp-duration:integer] [IDMP-MAXSIZE idmp-maxsize:integer]")
                .flags(FAST, SHRINKS)
                .event("")
                .summary("Sets for how long, and how many of each producer's requests, a stream remembers.")
                .run(ProducerCommands::configure);
        registry.write("XIDMPRECORD")
                .key("key")
                .syntax("pid iid stream-id")
                .flags(FAST)
                .event("")
                .summary("Remembers that a producer's request made an entry.")
                .run(ProducerCommands::record);
    }

    /** Opens a stream, and gives a new one the limits of the settings. */
    static StreamValue writeOrCreate(Call call, Bytes key) {
        StreamValue stream = call.keys().write(key, StreamModule.TYPE);
        if (stream == null) {
            stream = call.keys().writeOrCreate(key, StreamModule.TYPE);
            // In our own log such a stream had the usual limits, and in a peer's it had those of the settings. Neither
            // may forget too soon.
            int least = call.isReplay() ? Producers.USUAL_LIMIT : 1;
            if (stream.producers.limit(
                    Math.max(least, call.settings().get(SECONDS)),
                    Math.max(least, call.settings().get(SIZE)))) {
                call.logResult(); // The next start may not have the settings.
            }
        }
        return stream;
    }

    private static void configure(Call call) {
        Arguments args = call.args();
        Bytes key = args.next();
        Producers before = Lookups.stream(call, key).producers;
        int seconds = 0;
        int size = 0;
        while (args.hasNext()) {
            if (args.remaining() > 1 && args.nextIs("IDMP-DURATION")) {
                seconds = readLimit(args, "IDMP-DURATION", seconds, Producers.MAX_SECONDS, "seconds");
            } else if (args.remaining() > 1 && args.nextIs("IDMP-MAXSIZE")) {
                size = readLimit(args, "IDMP-MAXSIZE", size, Producers.MAX_SIZE, "entries");
            } else {
                throw CommandException.syntax();
            }
        }
        if (seconds == 0 && size == 0) {
            throw new CommandException("ERR At least one parameter must be specified");
        }
        if (!Lookups.forWriting(call, key)
                .producers
                .limit(seconds == 0 ? before.seconds : seconds, size == 0 ? before.maxSize : size)) {
            call.keys().leaveUnchanged(key);
        }
        call.reply().ok();
    }

    private static int readLimit(Arguments args, String option, int earlier, int max, String unit) {
        if (earlier != 0) {
            throw new CommandException("ERR " + option + " specified multiple times");
        }
        long limit = args.nextLong();
        if (limit < 1 || limit > max) {
            throw new CommandException("ERR " + option + " must be between 1 and " + max + " " + unit);
        }
        return (int) limit;
    }

    private static void record(Call call) {
        Bytes key = call.args().next();
        Bytes producer = call.args().next();
        Bytes request = call.args().next();
        StreamId id = Ids.exact(call.args().next());
        if (producer.isEmpty() || request.isEmpty()) {
            throw new CommandException(
                    "ERR " + (producer.isEmpty() ? "producer" : "idempotent") + " ID must be non-empty");
        }
        StreamValue stream = Lookups.stream(call, key);
        if (stream.entries.find(id) == null) {
            throw new CommandException("ERR No such message in stream");
        }
        StreamId known = stream.producers.find(producer, request);
        if (known == null || call.isReplay()) {
            Lookups.forWriting(call, key).producers.record(producer, request, id);
        } else if (!known.equals(id)) {
            throw new CommandException("ERR IID already exists for this producer with a different stream ID");
        }
        call.reply().ok();
    }
}
