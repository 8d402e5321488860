package dev.mortise.engine.commands;

import static dev.mortise.api.CommandFlag.ADMIN;
import static dev.mortise.api.CommandFlag.FAST;
import static dev.mortise.api.CommandFlag.LOADING;
import static dev.mortise.engine.EngineCall.handler;

import dev.mortise.api.Arguments;
import dev.mortise.api.Bytes;
import dev.mortise.api.CommandException;
import dev.mortise.api.CommandFlag;
import dev.mortise.api.Numbers;
import dev.mortise.api.Registry;
import dev.mortise.api.Reply;
import dev.mortise.engine.EngineCall;
import java.util.List;
import java.util.Locale;

/** Commands on the client's own connection. */
final class ConnectionCommands {
    private static final String NAME = "name";

    private ConnectionCommands() {}

    static void register(Registry registry) {
        registry.command("PING")
                .syntax("[message]")
                .flags(FAST)
                .summary("Replies PONG, or with the message.")
                .run(handler(ConnectionCommands::ping));
        registry.command("ECHO")
                .string("message")
                .flags(FAST, LOADING)
                .summary("Replies with the message.")
                .run(call -> call.reply().bulk(call.args().next()));
        registry.command("HELLO")
                .syntax("[protover:integer [AUTH username password] [SETNAME clientname]]")
                .flags(FAST, LOADING, CommandFlag.BUSY)
                .summary("Chooses the protocol, and describes the server.")
                .run(handler(ConnectionCommands::hello));
        registry.command("QUIT")
                .syntax("[ignored...]")
                .flags(FAST, LOADING, CommandFlag.BUSY)
                .summary("Closes the connection.")
                .run(handler(ConnectionCommands::quit));
        registry.command("RESET")
                .flags(FAST, LOADING, CommandFlag.BUSY)
                .summary("Returns the connection to its first state.")
                .run(handler(ConnectionCommands::reset));
        registry.command("CLIENT ID")
                .flags(LOADING)
                .summary("Returns the connection's number.")
                .run(handler(call -> call.reply().integer(call.session().id())));
        registry.command("CLIENT GETNAME")
                .flags(LOADING)
                .summary("Returns the connection's name.")
                .run(handler(call ->
                        call.reply().text(call.session().profile().attributes.get(NAME))));
        registry.command("CLIENT SETNAME")
                .string("connection-name")
                .flags(LOADING)
                .summary("Names the connection.")
                .run(handler(ConnectionCommands::setName));
        registry.command("CLIENT SETINFO")
                .syntax("<LIB-NAME libname|LIB-VER libver>")
                .flags(LOADING)
                .summary("Records which client library the connection uses.")
                .run(handler(ConnectionCommands::setInfo));
        registry.command("CLIENT UNBLOCK")
                .syntax("client-id:integer [TIMEOUT|ERROR]")
                .flags(ADMIN, LOADING)
                .summary("Ends another connection's blocked command.")
                .run(handler(ConnectionCommands::unblock));
    }

    private static void ping(EngineCall call) {
        if (call.args().remaining() > 1) {
            throw CommandException.wrongArity("ping");
        }
        if (call.session().onlyListens()) {
            call.reply().array(2);
            call.reply().text("pong");
            call.reply().bulk(call.args().hasNext() ? call.args().next() : Bytes.EMPTY);
        } else if (call.args().hasNext()) {
            call.reply().bulk(call.args().next());
        } else {
            call.reply().status("PONG");
        }
    }

    private static void unblock(EngineCall call) {
        Arguments args = call.args();
        if (args.remaining() > 2) {
            throw new CommandException(
                    "ERR unknown subcommand or wrong number of arguments for 'UNBLOCK'. Try CLIENT HELP.");
        }
        Bytes id = args.next();
        boolean withError = args.nextIs("ERROR");
        if (!withError && args.hasNext() && !args.nextIs("TIMEOUT")) {
            throw new CommandException("ERR CLIENT UNBLOCK reason should be TIMEOUT or ERROR");
        }
        String error = withError ? "UNBLOCKED client unblocked via CLIENT UNBLOCK" : null;
        call.reply().integer(call.engine().waiters().unblock(Numbers.parseLong(id), error));
    }

    private static void hello(EngineCall call) {
        Arguments args = call.args();
        long protocol = args.hasNext()
                ? args.nextLong("ERR Protocol version is not an integer or out of range")
                : call.session().protocol();
        if (protocol != 2 && protocol != 3) {
            throw new CommandException("NOPROTO unsupported protocol version");
        }
        String name = null;
        List<Bytes> credentials = List.of();
        while (args.hasNext()) {
            if (args.remaining() >= 3 && args.nextIs("AUTH")) {
                credentials = args.next(2);
            } else if (args.remaining() >= 2 && args.nextIs("SETNAME")) {
                name = printable(args.next(), "Client names");
            } else {
                throw new CommandException("ERR Syntax error in HELLO option '" + args.next() + "'");
            }
        }
        if (!credentials.isEmpty()) {
            call.engine().acl().authenticate(call.session(), credentials.getFirst(), credentials.getLast());
        }
        if (!call.engine().acl().isAuthenticated(call.session())) {
            throw new CommandException(
                    "NOAUTH HELLO must be called with the client already authenticated, otherwise the HELLO <proto> AUTH <user> <pass> option can be used to authenticate the client and select the RESP protocol version at the same time");
        }
        if (name != null) {
            setAttribute(call, NAME, name);
        }
        call.session().setProtocol((int) protocol);
        describeServer(call);
    }

    private static void describeServer(EngineCall call) {
        Reply reply = call.startReply();
        reply.map(7);
        Replies.field(reply, "server", "redis");
        Replies.field(reply, "version", InfoCommands.REDIS_VERSION);
        Replies.field(reply, "proto", call.session().protocol());
        Replies.field(reply, "id", call.session().id());
        Replies.field(reply, "mode", "standalone");
        Replies.field(reply, "role", call.engine().isReplica() ? "replica" : "master");
        reply.text("modules");
        ModuleCommands.list(call);
    }

    private static void quit(EngineCall call) {
        call.closeSession();
        call.reply().ok();
    }

    private static void reset(EngineCall call) {
        call.transaction().discard();
        call.session().reset();
        call.startReply().status("RESET");
    }

    private static void setName(EngineCall call) {
        setAttribute(call, NAME, printable(call.args().next(), "Client names"));
        call.reply().ok();
    }

    private static void setInfo(EngineCall call) {
        Bytes attribute = call.args().next();
        if (!attribute.is("lib-name") && !attribute.is("lib-ver")) {
            throw new CommandException("ERR Unrecognized option '" + attribute + "'");
        }
        String value = printable(call.args().next(), attribute.toString());
        setAttribute(call, attribute.toString().toLowerCase(Locale.ROOT), value);
        call.reply().ok();
    }

    private static void setAttribute(EngineCall call, String attribute, String value) {
        call.session().profile().attributes.compute(attribute, (key, old) -> value.isEmpty() ? null : value);
    }

    private static String printable(Bytes word, String what) {
        String text = word.toString();
        if (text.chars().anyMatch(c -> c < '!' || c > '~')) {
            throw new CommandException("ERR " + what + " cannot contain spaces, newlines or special characters.");
        }
        return text;
    }
}
