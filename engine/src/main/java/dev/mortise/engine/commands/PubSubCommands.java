package dev.mortise.engine.commands;

import static dev.mortise.api.CommandFlag.FAST;
import static dev.mortise.api.CommandFlag.LOADING;
import static dev.mortise.engine.EngineCall.handler;

import dev.mortise.api.Bytes;
import dev.mortise.api.Call;
import dev.mortise.api.CommandException;
import dev.mortise.api.Glob;
import dev.mortise.api.Registry;
import dev.mortise.api.Reply;
import dev.mortise.engine.EngineCall;
import dev.mortise.engine.pubsub.Channels;
import dev.mortise.engine.pubsub.Scope;
import dev.mortise.engine.pubsub.Subscriber;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Subscribing and publishing. */
final class PubSubCommands {
    private PubSubCommands() {}

    static void register(Registry registry, Channels channels) {
        registerSubscribing(registry, Scope.CHANNEL, "channel", "channels");
        registerSubscribing(registry, Scope.PATTERN, "pattern", "the channels that match patterns");
        registerSubscribing(registry, Scope.SHARD, "shardchannel", "shard channels");
        registerPublishing(registry, channels, Scope.CHANNEL, "", "channel");
        registerPublishing(registry, channels, Scope.SHARD, "SHARD", "shard channel");
        registry.command("PUBSUB NUMPAT")
                .flags(LOADING)
                .summary("Counts the patterns that have subscribers.")
                .run(call -> call.reply().integer(channels.names(Scope.PATTERN).size()));
        registry.info("stats", info -> {
            info.add("pubsub_channels", channels.names(Scope.CHANNEL).size());
            info.add("pubsub_patterns", channels.names(Scope.PATTERN).size());
            info.add("pubsubshard_channels", channels.names(Scope.SHARD).size());
        });
    }

    private static void registerSubscribing(Registry registry, Scope scope, String argument, String what) {
        registry.command(scope.word("subscribe"))
                .strings(argument)
                .flags(LOADING)
                .summary("Listens to " + what + ".")
                .run(handler(call -> subscribe(call, scope)));
        registry.command(scope.word("unsubscribe"))
                .syntax("[" + argument + "...]")
                .flags(LOADING)
                .summary("Stops listening to " + what + ".")
                .run(handler(call -> unsubscribe(call, scope)));
    }

    private static void registerPublishing(
            Registry registry, Channels channels, Scope scope, String prefix, String what) {
        registry.command(scope.word("publish"))
                .string("channel")
                .string("message")
                .flags(FAST, LOADING)
                .summary("Sends a message to the subscribers of a " + what + ".")
                .run(handler(call -> publish(call, scope)));
        registry.command("PUBSUB " + prefix + "CHANNELS")
                .syntax("[pattern:pattern]")
                .flags(LOADING)
                .summary("Lists each " + what + " that has subscribers.")
                .run(call -> list(call, channels.names(scope)));
        registry.command("PUBSUB " + prefix + "NUMSUB")
                .syntax("[channel...]")
                .flags(LOADING)
                .summary("Counts the subscribers of each " + what + ".")
                .run(call -> countSubscribers(call, channels, scope));
    }

    private static void publish(EngineCall call, Scope scope) {
        Bytes channel = call.args().next();
        Bytes message = call.args().next();
        call.engine().journal().relay(call.database(), call.args().command(), channel, message);
        call.reply().integer(call.engine().channels().publish(scope, channel, message));
    }

    private static void subscribe(EngineCall call, Scope scope) {
        if (scope == Scope.SHARD && call.engine().journal().isInTransaction()) {
            throw new CommandException("ERR SSUBSCRIBE isn't allowed for a DENY BLOCKING client");
        }
        while (call.args().hasNext()) {
            Bytes name = call.args().next();
            call.engine().channels().subscribe(call.session().subscriber(), scope, name);
            confirm(call, scope, name, !call.args().hasNext());
        }
    }

    private static void unsubscribe(EngineCall call, Scope scope) {
        Subscriber subscriber = call.session().subscriber();
        List<Bytes> names = call.args().hasNext()
                ? call.args().next(call.args().remaining())
                : List.copyOf(subscriber.names(scope));
        for (int i = 0; i < names.size(); i++) {
            call.engine().channels().unsubscribe(subscriber, scope, names.get(i));
            confirm(call, scope, names.get(i), i == names.size() - 1);
        }
        if (names.isEmpty()) {
            confirm(call, scope, null, true);
        }
    }

    /** Each name gets a reply of its own. A call in the same process returns one value, and so gets the last. */
    private static void confirm(EngineCall call, Scope scope, @Nullable Bytes name, boolean isLast) {
        if (!isLast && call.session().isLocal()) {
            return;
        }
        Reply reply = call.startReply();
        reply.push(3);
        reply.text(call.args().command());
        reply.bulk(name);
        reply.integer(call.session().subscriber().count(scope));
    }

    private static void list(Call call, Set<Bytes> names) {
        if (call.args().remaining() > 1) {
            String subcommand = call.args().command().replaceFirst(".*\\|", "").toUpperCase(Locale.ROOT);
            throw new CommandException(
                    "ERR unknown subcommand or wrong number of arguments for '" + subcommand + "'. Try PUBSUB HELP.");
        }
        Bytes pattern = call.args().hasNext() ? call.args().next() : Bytes.of("*");
        call.reply().beginArray();
        names.stream().filter(name -> Glob.matches(pattern, name)).forEach(call.reply()::bulk);
        call.reply().endArray();
    }

    private static void countSubscribers(Call call, Channels channels, Scope scope) {
        call.reply().array(2 * call.args().remaining());
        while (call.args().hasNext()) {
            Bytes name = call.args().next();
            call.reply().bulk(name);
            call.reply().integer(channels.subscriberCount(scope, name));
        }
    }
}
