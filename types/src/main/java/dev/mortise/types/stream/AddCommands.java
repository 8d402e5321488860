package dev.mortise.types.stream;

import static dev.mortise.api.CommandFlag.FAST;
import static dev.mortise.api.CommandFlag.SHRINKS;
import static dev.mortise.types.stream.StreamModule.TYPE;

import dev.mortise.api.Arguments;
import dev.mortise.api.Bytes;
import dev.mortise.api.Call;
import dev.mortise.api.CommandException;
import dev.mortise.api.KeyUse;
import dev.mortise.api.Registry;
import java.util.stream.Stream;

/** The two ends of a stream: appending, trimming, and setting the last ID. */
final class AddCommands {
    private static final Bytes XADD = Bytes.of("XADD");
    private static final Object[] NO_OPTIONS = {};

    private final NodeLimits limits;

    AddCommands(NodeLimits limits) {
        this.limits = limits;
    }

    void register(Registry registry) {
        registry.write("XADD")
                .uses(KeyUse.WRITE)
                .key("key")
                .syntax("[NOMKSTREAM] " + DeletePolicy.SYNTAX + " " + ProducerOption.SYNTAX + " [" + Trim.SYNTAX
                        + "] <*|id> <field value>...")
                .flags(FAST)
                .summary("Appends an entry, and may trim the oldest.")
                .run(this::add);
        registry.write("XTRIM")
                .uses(KeyUse.WRITE)
                .key("key")
                .syntax(Trim.SYNTAX + " " + DeletePolicy.SYNTAX)
                .flags(SHRINKS)
                .summary("Removes the oldest entries.")
                .run(this::trim);
        registry.write("XSETID")
                .uses(KeyUse.WRITE)
                .key("key")
                .syntax("last-id [ENTRIESADDED entries-added:integer] [MAXDELETEDID max-deleted-id]")
                .flags(FAST)
                .summary("Sets a stream's last ID and its counters.")
                .run(AddCommands::setId);
    }

    private void add(Call call) {
        Arguments args = call.args();
        Bytes key = args.next();
        Trim trim = new Trim();
        boolean creates = true;
        NewId wanted = null;
        ProducerOption producer = null;
        while (wanted == null && args.hasNext()) {
            if (args.peek(0).is("*")) {
                wanted = NewId.parse(args.next());
            } else if (args.nextIs("NOMKSTREAM")) {
                creates = false;
            } else if (ProducerOption.isNext(args)) {
                refuseIf(producer != null, "syntax error, IDMP/IDMPAUTO specified multiple times");
                producer = ProducerOption.read(args);
            } else if (!trim.readOption(args)) {
                wanted = NewId.parse(args.next());
            }
        }
        refuseIf(
                producer != null && wanted != null && wanted.given() != null && !call.isReplay(),
                "syntax error, IDMP/IDMPAUTO can be used only with auto-generated IDs");
        trim.complete(call, limits, false);
        if (wanted == null || !args.hasNext() || args.remaining() % 2 != 0) {
            throw CommandException.wrongArity("xadd");
        }
        wanted.checkNotZero();
        Bytes[] fields = readFields(args);

        StreamValue stream = creates
                ? ProducerCommands.writeOrCreate(call, key)
                : call.keys().write(key, TYPE);
        if (stream == null) {
            call.reply().nil();
            return;
        }
        Bytes request = producer == null ? Bytes.EMPTY : producer.request(fields);
        if (producer != null
                && wanted.given() == null
                && isDuplicate(call, key, stream.producers, producer.producer(), request)) {
            return;
        }
        StreamId id = wanted.after(stream.lastId, call);
        if (id == null) {
            call.keys().leaveUnchanged(key);
            throw NewId.tooLow(stream.lastId);
        }
        stream.add(id, fields, limits);
        call.event(TYPE, "xadd", key);
        boolean trimmed = trim.apply(stream) > 0;
        if (trimmed) {
            call.event(TYPE, "xtrim", key);
        }
        Object[] options = trimmed ? trim.exactOptions(stream) : NO_OPTIONS;
        if (producer != null) {
            stream.producers.record(producer.producer(), request, id);
            options = Stream.concat(Stream.of("IDMP", producer.producer(), request), Stream.of(options))
                    .toArray();
        }
        Bytes idText = id.text();
        logAdd(call, key, options, idText, fields);
        call.reply().bulk(idText);
    }

    /**
     * Answers a request that has made an entry before. Redis logs such a request as it came, and every other with its ID. Here it is
     * not logged, since Redis's replay may have expired the record, and would add the entry again.
     */
    private static boolean isDuplicate(Call call, Bytes key, Producers producers, Bytes producer, Bytes request) {
        StreamId earlier = producers.find(producer, request);
        if (earlier == null && !call.isReplay()) {
            return false;
        }
        producers.duplicates++;
        call.keys().leaveUnchanged(key);
        call.reply().bulk(earlier == null ? null : earlier.text());
        return true;
    }

    private static Bytes[] readFields(Arguments args) {
        Bytes[] fields = new Bytes[args.remaining()];
        long length = 0;
        for (int i = 0; i < fields.length; i++) {
            fields[i] = args.next();
            length += fields[i].length();
        }
        if (length > NodeLimits.MAX_ENTRY_LENGTH) {
            throw new CommandException("ERR Elements are too large to be stored");
        }
        return fields;
    }

    private static void logAdd(Call call, Bytes key, Object[] options, Bytes id, Bytes[] fields) {
        Object[] words = new Object[3 + options.length + fields.length];
        int at = 0;
        words[at++] = XADD;
        words[at++] = key;
        for (Object option : options) {
            words[at++] = option;
        }
        words[at++] = id;
        for (Bytes field : fields) {
            words[at++] = field;
        }
        call.logAs(words);
    }

    private void trim(Call call) {
        Arguments args = call.args();
        Bytes key = args.next();
        Trim trim = new Trim();
        while (args.hasNext()) {
            if (!trim.readOption(args)) {
                throw CommandException.syntax();
            }
        }
        trim.complete(call, limits, true);
        StreamValue stream = call.keys().write(key, TYPE);
        long removed = stream == null ? 0 : trim.apply(stream);
        if (stream == null || removed == 0) {
            call.keys().leaveUnchanged(key);
        } else {
            call.logAs(Stream.concat(Stream.of("XTRIM", key), Stream.of(trim.exactOptions(stream)))
                    .toArray());
        }
        call.reply().integer(removed);
    }

    private static void setId(Call call) {
        Arguments args = call.args();
        Bytes key = args.next();
        StreamId lastId = Ids.exact(args.next());
        long entriesAdded = -1;
        StreamId maxDeletedId = StreamId.MIN;
        while (args.hasNext()) {
            if (args.nextIs("ENTRIESADDED")) {
                entriesAdded = args.nextLong();
                refuseIf(entriesAdded < 0, "entries_added must be positive");
            } else if (args.nextIs("MAXDELETEDID")) {
                maxDeletedId = Ids.exact(args.next());
                refuseBelow(lastId, maxDeletedId, "the provided max_deleted_entry_id");
            } else {
                throw CommandException.syntax();
            }
        }
        StreamValue before = Lookups.stream(call, key);
        refuseBelow(lastId, before.maxDeletedId, "current max_deleted_entry_id");
        refuseBelow(lastId, before.entries.firstId(Entries.BACKWARD), "the target stream top item");
        refuseIf(
                entriesAdded >= 0 && entriesAdded < before.entries.length(),
                "The entries_added specified in XSETID is smaller than the target stream length");

        StreamValue stream = Lookups.forWriting(call, key);
        stream.entries.forgetAbove(lastId);
        stream.lastId = lastId;
        if (entriesAdded >= 0) {
            stream.entriesAdded = entriesAdded;
        }
        if (!maxDeletedId.isMin()) {
            stream.maxDeletedId = maxDeletedId;
        }
        call.reply().ok();
    }

    private static void refuseBelow(StreamId id, StreamId least, String leastName) {
        refuseIf(id.isBefore(least), "The ID specified in XSETID is smaller than " + leastName);
    }

    private static void refuseIf(boolean condition, String problem) {
        if (condition) {
            throw new CommandException("ERR " + problem);
        }
    }
}
