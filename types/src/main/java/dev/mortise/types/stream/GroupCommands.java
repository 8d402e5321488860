package dev.mortise.types.stream;

import static dev.mortise.api.CommandFlag.SHRINKS;
import static dev.mortise.types.stream.StreamModule.TYPE;
import static java.util.Objects.requireNonNull;

import dev.mortise.api.Arguments;
import dev.mortise.api.Bytes;
import dev.mortise.api.Call;
import dev.mortise.api.CommandBuilder;
import dev.mortise.api.CommandException;
import dev.mortise.api.KeyUse;
import dev.mortise.api.Registry;

/** {@code XGROUP}. */
final class GroupCommands {
    private static final String ENTRIES_READ = "[ENTRIESREAD entries-read:integer]";

    private record Options(int wordCount, boolean createsStream, long entriesRead) {}

    private GroupCommands() {}

    static void register(Registry registry) {
        subcommand(registry, "CREATE")
                .syntax("<id|$> [MKSTREAM] " + ENTRIES_READ)
                .summary("Creates a group, which gets the entries after an ID.")
                .run(GroupCommands::create);
        subcommand(registry, "SETID")
                .syntax("<id|$> " + ENTRIES_READ)
                .flags(SHRINKS)
                .summary("Makes a group go on after another ID.")
                .run(GroupCommands::setId);
        subcommand(registry, "DESTROY")
                .flags(SHRINKS)
                .summary("Removes a group, with its consumers and pending records.")
                .run(GroupCommands::destroy);
        subcommand(registry, "CREATECONSUMER")
                .string("consumer")
                .summary("Adds a consumer to a group.")
                .run(GroupCommands::createConsumer);
        subcommand(registry, "DELCONSUMER")
                .string("consumer")
                .flags(SHRINKS)
                .summary("Removes a consumer, and counts the pending records that go with it.")
                .run(GroupCommands::deleteConsumer);
    }

    private static CommandBuilder subcommand(Registry registry, String name) {
        return registry.write("XGROUP " + name).uses(KeyUse.WRITE).key("key").string("group");
    }

    private static void create(Call call) {
        Bytes key = call.args().next();
        Bytes name = call.args().next();
        Bytes position = call.args().next();
        Options options = readOptions(call, true);
        StreamValue found = options.createsStream() ? call.keys().readOrNew(key, TYPE) : existing(call, key);
        if (options.wordCount() > 3) {
            throw Lookups.subcommandSyntax(call);
        }
        StreamId id = position.is("$") ? found.lastId : Ids.exact(position);
        if (found.group(name) != null) {
            throw new CommandException("BUSYGROUP Consumer Group name already exists");
        }
        StreamValue stream = ProducerCommands.writeOrCreate(call, key);
        ConsumerGroup group = stream.addGroup(name);
        move(call, stream, group, id, options);
        new GroupLog(call::logAs, key, group).created();
        call.reply().ok();
    }

    private static void setId(Call call) {
        Bytes key = call.args().next();
        Bytes name = call.args().next();
        Bytes position = call.args().next();
        Options options = readOptions(call, false);
        StreamValue found = existing(call, key);
        Lookups.group(found, key, name);
        if (options.wordCount() > 2) {
            throw Lookups.subcommandSyntax(call);
        }
        StreamId id = position.is("$") ? found.lastId : Ids.position(position, 0);
        StreamValue stream = Lookups.forWriting(call, key);
        ConsumerGroup group = Lookups.group(stream, key, name);
        move(call, stream, group, id, options);
        new GroupLog(call::logAs, key, group).moved();
        call.reply().ok();
    }

    /** A logged count is taken as it is: reading can take a wrong one past the number of entries added. */
    private static void move(Call call, StreamValue stream, ConsumerGroup group, StreamId id, Options options) {
        long read = options.entriesRead();
        group.lastDeliveredId = id;
        group.entriesRead = call.isReplay() || stream.entriesAdded < 0 ? read : Math.min(read, stream.entriesAdded);
    }

    private static Options readOptions(Call call, boolean mayCreate) {
        Arguments args = call.args();
        int wordCount = args.remaining();
        boolean createsStream = false;
        long entriesRead = ConsumerGroup.UNKNOWN;
        while (args.hasNext()) {
            if (mayCreate && args.nextIs("MKSTREAM")) {
                createsStream = true;
            } else if (args.remaining() > 1 && args.nextIs("ENTRIESREAD")) {
                entriesRead = args.nextLong();
                if (entriesRead < ConsumerGroup.UNKNOWN && !call.isReplay()) {
                    throw new CommandException("ERR value for ENTRIESREAD must be positive or -1");
                }
            } else {
                throw Lookups.subcommandSyntax(call);
            }
        }
        return new Options(wordCount, createsStream, entriesRead);
    }

    private static void destroy(Call call) {
        Bytes key = call.args().next();
        Bytes name = call.args().next();
        call.reply()
                .integer(existing(call, key).group(name) != null
                        && Lookups.forWriting(call, key).removeGroup(name));
    }

    private static void createConsumer(Call call) {
        Bytes key = call.args().next();
        Bytes group = call.args().next();
        Bytes name = call.args().next();
        boolean isNew = Lookups.group(existing(call, key), key, group).consumer(name) == null;
        if (isNew) {
            new ConsumerVisit(call, key, group, name).finish();
        }
        call.reply().integer(isNew);
    }

    private static void deleteConsumer(Call call) {
        Bytes key = call.args().next();
        Bytes groupName = call.args().next();
        Bytes name = call.args().next();
        GroupConsumer found = Lookups.group(existing(call, key), key, groupName).consumer(name);
        call.reply().integer(found == null ? 0 : found.pendingIds.size());
        if (found != null) {
            ConsumerGroup group = Lookups.group(Lookups.forWriting(call, key), key, groupName);
            group.removeConsumer(requireNonNull(group.consumer(name)));
        }
    }

    private static StreamValue existing(Call call, Bytes key) {
        StreamValue stream = call.keys().read(key, TYPE);
        if (stream == null) {
            throw new CommandException(
                    "ERR The XGROUP subcommand requires the key to exist. Note that for CREATE you may want"
                            + " to use the MKSTREAM option to create an empty stream automatically.");
        }
        return stream;
    }
}
