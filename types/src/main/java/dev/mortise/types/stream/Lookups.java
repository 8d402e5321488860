package dev.mortise.types.stream;

import static dev.mortise.types.stream.StreamModule.TYPE;
import static java.util.Objects.requireNonNull;

import dev.mortise.api.Bytes;
import dev.mortise.api.Call;
import dev.mortise.api.CommandException;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Finds streams and groups, or ends the command with one of Redis's several errors for their absence. */
final class Lookups {
    private Lookups() {}

    static StreamValue stream(Call call, Bytes key) {
        StreamValue stream = call.keys().read(key, TYPE);
        if (stream == null) {
            throw new CommandException("ERR no such key");
        }
        return stream;
    }

    /** Opens a stream that is known to exist. */
    static StreamValue forWriting(Call call, Bytes key) {
        return requireNonNull(call.keys().write(key, TYPE));
    }

    static ConsumerGroup group(StreamValue stream, Bytes key, Bytes name) {
        ConsumerGroup group = stream.group(name);
        if (group == null) {
            throw new CommandException("NOGROUP No such consumer group '" + name + "' for key name '" + key + "'");
        }
        return group;
    }

    /** Returns a group to look at. An absent key and an absent group have the same error, with this ending. */
    static ConsumerGroup keyAndGroup(Call call, Bytes key, Bytes name, String ending) {
        ConsumerGroup group = groupOrNull(call, key, name);
        if (group == null) {
            throw new CommandException("NOGROUP No such key '" + key + "' or consumer group '" + name + "'" + ending);
        }
        return group;
    }

    static @Nullable ConsumerGroup groupOrNull(Call call, Bytes key, Bytes name) {
        StreamValue stream = call.keys().read(key, TYPE);
        return stream == null ? null : stream.group(name);
    }

    static CommandException subcommandSyntax(Call call) {
        String[] words = call.args().command().toUpperCase(Locale.ROOT).split("\\|", 2);
        return new CommandException("ERR unknown subcommand or wrong number of arguments for '" + words[1] + "'. Try "
                + words[0] + " HELP.");
    }
}
