package dev.mortise.types.stream;

import static dev.mortise.api.CommandFlag.FAST;
import static dev.mortise.api.CommandFlag.SHRINKS;

import dev.mortise.api.Arguments;
import dev.mortise.api.Bytes;
import dev.mortise.api.Call;
import dev.mortise.api.CommandException;
import dev.mortise.api.KeyUse;
import dev.mortise.api.Registry;
import dev.mortise.types.collection.Changes;
import java.util.List;

/** {@code XNACK}: entries stay pending, but have no owner, and any consumer may claim them at once. */
final class ReleaseCommand {
    private enum Mode {
        /** The delivery does not count. */
        SILENT,
        FAIL,
        /** The entry is poison. */
        FATAL
    }

    private final Mode mode;
    private List<Bytes> words = List.of();
    private long retryCount = -1;
    private boolean force;

    static void register(Registry registry) {
        registry.write("XNACK")
                .uses(KeyUse.WRITE)
                .key("key")
                .syntax("group <SILENT|FAIL|FATAL> <IDS numids:integer id...> [RETRYCOUNT count:integer] [FORCE]")
                .flags(FAST, SHRINKS)
                .event("")
                .summary("Gives pending entries back to their group, for any consumer to claim.")
                .run(call -> {
                    Bytes key = call.args().next();
                    Bytes group = call.args().next();
                    Lookups.keyAndGroup(call, key, group, "");
                    new ReleaseCommand(call.args()).release(call, key, group);
                });
    }

    private ReleaseCommand(Arguments args) {
        mode = readMode(args);
        while (args.hasNext()) {
            readOption(args);
        }
    }

    private static Mode readMode(Arguments args) {
        for (Mode mode : Mode.values()) {
            if (args.nextIs(mode.name())) {
                return mode;
            }
        }
        throw new CommandException("ERR mode must be SILENT, FAIL, or FATAL");
    }

    private void readOption(Arguments args) {
        if (args.remaining() > 1 && args.nextIs("IDS")) {
            long count = args.nextAtLeast(1, "ERR numids must be a positive integer");
            if (count > args.remaining()) {
                throw new CommandException("ERR number of IDs doesn't match numids");
            }
            words = args.next(count);
        } else if (args.remaining() > 1 && args.nextIs("RETRYCOUNT")) {
            retryCount = args.nextLong();
            if (retryCount < 0) {
                throw new CommandException("ERR Invalid RETRYCOUNT value, must be >= 0");
            }
        } else if (args.nextIs("FORCE")) {
            force = true;
        } else {
            throw new CommandException("ERR Unrecognized XNACK option '" + args.next() + "'");
        }
    }

    private void release(Call call, Bytes key, Bytes groupName) {
        if (words.isEmpty()) {
            throw new CommandException("ERR syntax error, expected IDS keyword");
        }
        List<StreamId> ids = Ids.exact(words);
        StreamValue stream = Lookups.forWriting(call, key);
        ConsumerGroup group = Lookups.group(stream, key, groupName);
        int released = 0;
        for (StreamId id : ids) {
            Pending record = group.pending(id);
            if (record != null || (force && stream.entries.find(id) != null)) {
                group.release(id, deliveryCount(record == null ? 0 : record.deliveryCount()));
                released++;
            }
        }
        Changes.replyWithCount(call, key, released);
    }

    private long deliveryCount(long before) {
        if (retryCount >= 0) {
            return retryCount;
        }
        return switch (mode) {
            case SILENT -> Math.max(0, before - 1);
            case FAIL -> before;
            case FATAL -> Long.MAX_VALUE;
        };
    }
}
