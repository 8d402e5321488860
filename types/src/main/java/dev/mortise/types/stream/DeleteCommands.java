package dev.mortise.types.stream;

import static dev.mortise.api.CommandFlag.FAST;
import static dev.mortise.api.CommandFlag.SHRINKS;
import static dev.mortise.types.stream.StreamModule.TYPE;
import static java.util.Objects.requireNonNullElse;

import dev.mortise.api.Arguments;
import dev.mortise.api.Bytes;
import dev.mortise.api.Call;
import dev.mortise.api.CommandException;
import dev.mortise.api.KeyUse;
import dev.mortise.api.Registry;
import dev.mortise.types.collection.Changes;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Removing entries and pending records by their IDs. */
final class DeleteCommands {
    private static final String SELECTION_SYNTAX = DeletePolicy.SYNTAX + " <IDS numids:integer id...>";

    // What XDELEX and XACKDEL reply for each ID.
    private static final int NOT_FOUND = -1;
    private static final int DELETED = 1;
    private static final int STILL_REFERENCED = 2;

    private DeleteCommands() {}

    static void register(Registry registry) {
        registry.write("XDEL")
                .uses(KeyUse.WRITE)
                .key("key")
                .strings("id")
                .flags(FAST, SHRINKS)
                .summary("Deletes entries.")
                .run(DeleteCommands::delete);
        registry.write("XACK")
                .uses(KeyUse.WRITE)
                .key("key")
                .string("group")
                .strings("id")
                .flags(FAST, SHRINKS)
                .event("")
                .summary("Removes pending records from a group.")
                .run(DeleteCommands::acknowledge);
        registry.write("XDELEX")
                .key("key")
                .syntax(SELECTION_SYNTAX)
                .flags(FAST, SHRINKS)
                .event("")
                .summary("Deletes entries, with regard to the groups that refer to them.")
                .run(call -> deleteSelected(call, call.args().next(), null));
        registry.write("XACKDEL")
                .key("key")
                .string("group")
                .syntax(SELECTION_SYNTAX)
                .flags(FAST, SHRINKS)
                .event("")
                .summary("Acknowledges pending entries, and deletes them.")
                .run(call ->
                        deleteSelected(call, call.args().next(), call.args().next()));
    }

    private static void delete(Call call) {
        Bytes key = call.args().next();
        if (call.keys().read(key, TYPE) == null) {
            call.reply().integer(0);
        } else {
            removeEach(call, key, stream -> stream::delete);
        }
    }

    private static void acknowledge(Call call) {
        Bytes key = call.args().next();
        Bytes group = call.args().next();
        if (Lookups.groupOrNull(call, key, group) == null) {
            call.reply().integer(0);
        } else {
            removeEach(call, key, stream -> Lookups.group(stream, key, group)::acknowledge);
        }
    }

    /** Replies with how many of the remaining IDs were there to remove. */
    private static void removeEach(Call call, Bytes key, Function<StreamValue, Predicate<StreamId>> remover) {
        StreamId[] ids = Ids.exact(call.args(), call.args().remaining());
        Predicate<StreamId> remove = remover.apply(Lookups.forWriting(call, key));
        int removed = 0;
        for (StreamId id : ids) {
            removed += remove.test(id) ? 1 : 0;
        }
        Changes.replyWithCount(call, key, removed);
    }

    /** With a group, only its pending entries are deleted. */
    private static void deleteSelected(Call call, Bytes key, @Nullable Bytes groupName) {
        StreamValue found = call.keys().read(key, TYPE);
        Selection selection = Selection.read(call.args());
        call.reply().array(selection.ids().size());
        if (found == null || (groupName != null && found.group(groupName) == null)) {
            selection.ids().forEach(id -> call.reply().integer(NOT_FOUND));
            return;
        }
        List<StreamId> ids = Ids.exact(selection.ids());
        StreamValue stream = Lookups.forWriting(call, key);
        ConsumerGroup group = groupName == null ? null : stream.group(groupName);
        long lengthBefore = stream.entries.length();
        boolean recordsChanged = false;
        for (StreamId id : ids) {
            if (group != null && !group.acknowledge(id)) {
                call.reply().integer(NOT_FOUND);
                continue;
            }
            recordsChanged |= selection.policy().dropReferences(stream, id) || group != null;
            if (selection.policy().allows(stream, id)) {
                call.reply().integer(stream.delete(id) || group != null ? DELETED : NOT_FOUND);
            } else {
                call.reply().integer(STILL_REFERENCED);
            }
        }
        if (stream.entries.length() < lengthBefore) {
            call.event(TYPE, "xdel", key);
        } else if (!recordsChanged) {
            call.keys().leaveUnchanged(key);
        }
    }

    private record Selection(DeletePolicy policy, List<Bytes> ids) {
        static Selection read(Arguments args) {
            DeletePolicy policy = null;
            List<Bytes> ids = null;
            while (args.hasNext()) {
                if (args.remaining() > 1 && args.nextIs("IDS")) {
                    long count = args.nextAtLeast(1, "ERR Number of IDs must be a positive integer");
                    if (count > args.remaining()) {
                        throw new CommandException("ERR The `numids` parameter must match the number of arguments");
                    }
                    ids = args.next(count);
                    continue;
                }
                policy = policy == null ? DeletePolicy.read(args) : null;
                if (policy == null) {
                    throw CommandException.syntax();
                }
            }
            if (ids == null) {
                throw new CommandException("ERR IDS option is required");
            }
            return new Selection(requireNonNullElse(policy, DeletePolicy.KEEPREF), ids);
        }
    }
}
