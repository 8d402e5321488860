package dev.mortise.engine.commands;

import static dev.mortise.api.CommandFlag.LOADING;
import static dev.mortise.engine.EngineCall.handler;

import dev.mortise.api.Arguments;
import dev.mortise.api.Bytes;
import dev.mortise.api.CommandException;
import dev.mortise.api.Registry;
import dev.mortise.api.Reply;
import dev.mortise.engine.EngineCall;
import dev.mortise.engine.Session;
import dev.mortise.engine.clients.Tracking;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.NavigableSet;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The commands of client-side caching. */
final class TrackingCommands {
    private TrackingCommands() {}

    static void register(Registry registry) {
        registry.command("CLIENT TRACKING")
                .syntax("<ON|OFF> [REDIRECT client-id:integer] [<PREFIX prefix>...] [BCAST] [OPTIN] [OPTOUT] [NOLOOP]")
                .flags(LOADING)
                .summary("Has the connection told when keys that it may have cached change.")
                .run(handler(TrackingCommands::track));
        registry.command("CLIENT CACHING")
                .syntax("<YES|NO>")
                .flags(LOADING)
                .summary("Opts the next command in or out of tracking.")
                .run(handler(TrackingCommands::makeException));
        registry.command("CLIENT GETREDIR")
                .flags(LOADING)
                .summary("Returns the client that is told in this one's place.")
                .run(handler(
                        call -> call.reply().integer(redirect(call.session().profile().tracking))));
        registry.command("CLIENT TRACKINGINFO")
                .flags(LOADING)
                .summary("Describes the connection's tracking.")
                .run(handler(call -> describe(call.reply(), call.session().profile().tracking)));
    }

    private static void track(EngineCall call) {
        ClientCommands.checkConnected(call);
        Bytes state = call.args().next();
        Tracking.Options options = new Tracking.Options();
        List<Bytes> prefixes = readOptions(call, options);
        if (state.is("OFF")) {
            call.engine().tracking().stop(call.session());
        } else if (state.is("ON")) {
            Tracking.Options old = call.session().profile().tracking;
            refuseIf(!options.broadcasts && !prefixes.isEmpty(), "PREFIX option requires BCAST mode to be enabled");
            refuseIf(
                    old != null && old.broadcasts != options.broadcasts,
                    "You can't switch BCAST mode on/off before disabling tracking for this client, and then re-enabling it with a different mode.");
            refuseIf(
                    options.broadcasts && (options.optsIn || options.optsOut),
                    "OPTIN and OPTOUT are not compatible with BCAST");
            refuseIf(options.optsIn && options.optsOut, "You can't specify both OPTIN mode and OPTOUT mode");
            refuseIf(
                    old != null && ((old.optsIn && options.optsOut) || (old.optsOut && options.optsIn)),
                    "You can't switch OPTIN/OPTOUT mode before disabling tracking for this client, and then re-enabling it with a different mode.");
            if (old != null) {
                options.prefixes.addAll(old.prefixes);
            }
            (options.broadcasts && prefixes.isEmpty() ? List.of(Bytes.EMPTY) : prefixes)
                    .forEach(prefix -> addPrefix(options.prefixes, prefix));
            call.engine().tracking().start(call.session(), options);
        } else {
            throw CommandException.syntax();
        }
        call.reply().ok();
    }

    private static List<Bytes> readOptions(EngineCall call, Tracking.Options options) {
        Arguments args = call.args();
        List<Bytes> prefixes = new ArrayList<>();
        while (args.hasNext()) {
            switch (args.nextString().toUpperCase(Locale.ROOT)) {
                case "REDIRECT" -> {
                    refuseIf(options.redirect != 0, "A client can only redirect to a single other client");
                    options.redirect = args.nextLong();
                    Session target = call.engine().clients().withId(options.redirect);
                    refuseIf(target == null || target.isLocal(), "The client ID you want redirect to does not exist");
                }
                case "PREFIX" -> prefixes.add(args.next().copy());
                case "BCAST" -> options.broadcasts = true;
                case "OPTIN" -> options.optsIn = true;
                case "OPTOUT" -> options.optsOut = true;
                case "NOLOOP" -> options.skipsOwnWrites = true;
                default -> throw CommandException.syntax();
            }
        }
        return prefixes;
    }

    private static void addPrefix(NavigableSet<Bytes> prefixes, Bytes prefix) {
        for (Bytes other : Arrays.asList(prefixes.lower(prefix), prefixes.higher(prefix))) {
            refuseIf(
                    other != null && (Tracking.startsWith(other, prefix) || Tracking.startsWith(prefix, other)),
                    "Prefix '" + prefix + "' overlaps with another provided prefix '" + other
                            + "'. Prefixes for a single client must not overlap.");
        }
        prefixes.add(prefix);
    }

    private static void makeException(EngineCall call) {
        Tracking.Options options = call.session().profile().tracking;
        if (options == null) {
            throw new CommandException(
                    "ERR CLIENT CACHING can be called only when the client is in tracking mode with OPTIN or OPTOUT mode enabled");
        }
        if (call.args().nextIs("YES")) {
            refuseIf(!options.optsIn, "CLIENT CACHING YES is only valid when tracking is enabled in OPTIN mode.");
        } else if (call.args().nextIs("NO")) {
            refuseIf(!options.optsOut, "CLIENT CACHING NO is only valid when tracking is enabled in OPTOUT mode.");
        } else {
            throw CommandException.syntax();
        }
        options.makesException = true;
        call.reply().ok();
    }

    private static long redirect(Tracking.@Nullable Options options) {
        return options == null ? -1 : options.redirect;
    }

    private static void describe(Reply reply, Tracking.@Nullable Options options) {
        List<String> flags = options == null
                ? List.of("off")
                : Stream.of(
                                "on",
                                options.broadcasts ? "bcast" : "",
                                options.optsIn ? "optin" : "",
                                options.optsOut ? "optout" : "",
                                !options.makesException ? "" : options.optsIn ? "caching-yes" : "caching-no",
                                options.skipsOwnWrites ? "noloop" : "",
                                options.redirectIsBroken ? "broken_redirect" : "")
                        .filter(flag -> !flag.isEmpty())
                        .toList();
        Set<Bytes> prefixes = options == null ? Set.of() : options.prefixes;
        reply.map(3);
        reply.text("flags");
        reply.set(flags.size());
        flags.forEach(reply::text);
        Replies.field(reply, "redirect", redirect(options));
        reply.text("prefixes");
        reply.array(prefixes.size());
        prefixes.forEach(reply::bulk);
    }

    private static void refuseIf(boolean condition, String problem) {
        if (condition) {
            throw new CommandException("ERR " + problem);
        }
    }
}
