package dev.mortise.engine.commands;

import static dev.mortise.api.CommandFlag.ADMIN;
import static dev.mortise.api.CommandFlag.LOADING;
import static dev.mortise.api.CommandFlag.NO_MULTI;
import static dev.mortise.engine.EngineCall.handler;
import static java.util.Objects.requireNonNull;

import dev.mortise.api.Arguments;
import dev.mortise.api.Bytes;
import dev.mortise.api.Call;
import dev.mortise.api.CommandException;
import dev.mortise.api.Registry;
import dev.mortise.api.Wait;
import dev.mortise.engine.EngineCall;
import dev.mortise.engine.Session;
import dev.mortise.engine.clients.ClientType;
import dev.mortise.engine.clients.Link;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Looking at clients, ending and pausing them, and the switches that each has. */
final class ClientCommands {
    private enum ReplyMode {
        ON,
        OFF,
        SKIP
    }

    private ClientCommands() {}

    static void register(Registry server) {
        Registry registry = server.group("connection");
        registry.command("CLIENT INFO")
                .flags(LOADING)
                .summary("Describes the connection.")
                .run(handler(call -> list(call, List.of(call.session()))));
        registry.command("CLIENT LIST")
                .syntax("[TYPE <NORMAL|MASTER|REPLICA|PUBSUB>] [ID client-id:integer...]")
                .flags(ADMIN, LOADING)
                .summary("Describes the connections.")
                .run(handler(ClientCommands::listSome));
        registry.command("CLIENT KILL")
                .strings("filter")
                .flags(ADMIN, LOADING)
                .summary(
                        "Closes the connection from an address, or those that fit ID, TYPE, USER, ADDR, LADDR, MAXAGE and SKIPME.")
                .run(handler(ClientCommands::kill));
        registry.command("CLIENT PAUSE")
                .syntax("timeout:integer [WRITE|ALL]")
                .flags(ADMIN, LOADING)
                .summary("Makes writes, or all commands, wait for some milliseconds.")
                .run(handler(ClientCommands::pause));
        registry.command("CLIENT UNPAUSE")
                .flags(ADMIN, LOADING)
                .summary("Ends a pause.")
                .run(handler(call -> {
                    call.engine().holds().unpause();
                    call.reply().ok();
                }));
        registry.command("CLIENT REPLY")
                .syntax("<ON|OFF|SKIP>")
                .flags(LOADING)
                .summary("Turns replies on or off, or skips the next.")
                .run(handler(ClientCommands::setReplies));
        registry.command("CLIENT NO-EVICT")
                .syntax("<ON|OFF>")
                .flags(ADMIN, LOADING)
                .summary("Spares the connection when clients take too much memory.")
                .run(handler(call -> call.session().profile().isNeverEvicted = readSwitch(call)));
        registry.command("CLIENT NO-TOUCH")
                .syntax("<ON|OFF>")
                .flags(LOADING)
                .summary("Keeps the connection's reads from counting as uses of keys.")
                .run(handler(call -> call.session().profile().leavesKeysUntouched = readSwitch(call)));
        server.command("MONITOR")
                .flags(ADMIN, LOADING, NO_MULTI)
                .summary("Sends every command that runs.")
                .run(handler(call -> {
                    checkConnected(call);
                    call.engine().insight().monitors().add(call.session());
                    call.reply().ok();
                }));
    }

    static void checkConnected(EngineCall call) {
        if (call.session().isLocal()) {
            throw new CommandException("ERR '" + call.args().command() + "' needs a connection");
        }
    }

    private static boolean readSwitch(Call call) {
        boolean on = call.args().nextIs("ON");
        if (!on && !call.args().nextIs("OFF")) {
            throw CommandException.syntax();
        }
        call.reply().ok();
        return on;
    }

    private static void setReplies(EngineCall call) {
        checkConnected(call);
        ReplyMode mode = call.args().nextChoice(ReplyMode.class);
        if (mode == ReplyMode.SKIP) {
            call.session().profile().skipNextReply();
        } else {
            call.session().profile().setReplies(mode == ReplyMode.ON);
        }
        call.reply().ok();
    }

    private static void list(EngineCall call, List<Session> sessions) {
        call.reply()
                .verbatim(sessions.stream()
                        .map(session -> call.engine().clients().describe(session) + "\n")
                        .collect(Collectors.joining()));
    }

    private static void listSome(EngineCall call) {
        Arguments args = call.args();
        Predicate<Session> filter = session -> true;
        if (args.remaining() == 2 && args.nextIs("TYPE")) {
            filter = ofType(args.next());
        } else if (args.remaining() > 1 && args.nextIs("ID")) {
            Set<Long> ids = new HashSet<>();
            while (args.hasNext()) {
                ids.add(args.nextLong("ERR Invalid client ID"));
            }
            filter = session -> ids.contains(session.id());
        }
        args.expectEnd();
        list(call, connected(call, filter));
    }

    private static List<Session> connected(EngineCall call, Predicate<Session> filter) {
        return call.engine().clients().all().stream()
                .filter(session -> !session.isLocal())
                .filter(filter)
                .toList();
    }

    private static Predicate<Session> ofType(Bytes type) {
        ClientType wanted = Stream.of(ClientType.values())
                .filter(each -> type.is(each.name()) || (each == ClientType.REPLICA && type.is("slave")))
                .findAny()
                .orElseThrow(() -> new CommandException("ERR Unknown client type '" + type + "'"));
        return session -> session.type() == wanted;
    }

    private static void kill(EngineCall call) {
        Arguments args = call.args();
        boolean byAddressAlone = args.remaining() == 1;
        boolean sparesSelf = !byAddressAlone;
        List<Predicate<Session>> filters = new ArrayList<>();
        if (byAddressAlone) {
            filters.add(readFilter(call, "addr"));
        }
        while (args.hasNext()) {
            if (args.nextIs("SKIPME")) {
                sparesSelf = args.nextIs("YES");
                if (!sparesSelf && !args.nextIs("NO")) {
                    throw CommandException.syntax();
                }
            } else {
                filters.add(readFilter(call, args.nextString().toLowerCase(Locale.ROOT)));
            }
        }
        long spared = sparesSelf ? call.session().id() : 0;
        List<Session> victims = connected(
                call, session -> session.id() != spared && filters.stream().allMatch(filter -> filter.test(session)));
        victims.forEach(call.engine().clients()::kill);
        if (!byAddressAlone) {
            call.reply().integer(victims.size());
        } else if (victims.isEmpty()) {
            throw new CommandException("ERR No such client");
        } else {
            call.reply().ok();
        }
    }

    private static Predicate<Session> readFilter(EngineCall call, String name) {
        Arguments args = call.args();
        String text = args.peek(0).toString();
        return switch (name) {
            case "id" -> {
                long id = args.nextAtLeast(1, "ERR client-id should be greater than 0");
                yield session -> session.id() == id;
            }
            case "maxage" -> {
                long seconds = args.nextLong("ERR maxage is not an integer or out of range");
                if (seconds < 1) {
                    throw new CommandException("ERR maxage should be greater than 0");
                }
                yield session -> (call.now() - session.profile().createdMillis) / 1000 >= seconds;
            }
            case "type" -> ofType(args.next());
            case "user" -> {
                if (call.engine().acl().user(args.nextString()) == null) {
                    throw new CommandException("ERR No such user '" + text + "'");
                }
                yield session -> session.profile().user().name().equals(text);
            }
            case "addr", "laddr" -> {
                args.next();
                Function<Link, String> address = name.equals("addr") ? Link::address : Link::localAddress;
                yield session ->
                        address.apply(requireNonNull(session.profile().link)).equals(text);
            }
            default -> throw CommandException.syntax();
        };
    }

    private static void pause(EngineCall call) {
        Bytes timeout = call.args().next();
        boolean writesOnly = call.args().nextIs("WRITE");
        if (!writesOnly && call.args().hasNext() && !call.args().nextIs("ALL")) {
            throw new CommandException("ERR CLIENT PAUSE mode must be WRITE or ALL");
        }
        call.args().expectEnd();
        call.engine().holds().pause(Wait.parseMillis(timeout), writesOnly);
        call.reply().ok();
    }
}
