package dev.mortise.engine.commands;

import static dev.mortise.api.CommandFlag.ADMIN;
import static dev.mortise.api.CommandFlag.FAST;
import static dev.mortise.api.CommandFlag.LOADING;
import static dev.mortise.engine.EngineCall.handler;

import dev.mortise.api.Arguments;
import dev.mortise.api.Bytes;
import dev.mortise.api.Call;
import dev.mortise.api.CommandBuilder;
import dev.mortise.api.CommandException;
import dev.mortise.api.CommandFlag;
import dev.mortise.api.Registry;
import dev.mortise.api.Reply;
import dev.mortise.api.spi.Request;
import dev.mortise.engine.EngineCall;
import dev.mortise.engine.access.Acl;
import dev.mortise.engine.access.Denial;
import dev.mortise.engine.access.DenialLog;
import dev.mortise.engine.access.Selector;
import dev.mortise.engine.access.User;
import dev.mortise.engine.catalog.Command;
import dev.mortise.engine.catalog.CommandTable;
import java.security.SecureRandom;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** {@code AUTH} and {@code ACL}, but for its file. */
final class AclCommands {
    private static final int MAX_PASSWORD_BITS = 4096;

    private AclCommands() {}

    static void register(Registry registry, Acl acl) {
        registry.group("connection")
                .command("AUTH")
                .syntax("[username] password")
                .flags(FAST, LOADING, CommandFlag.BUSY)
                .summary("Makes the connection a user's.")
                .run(handler(call -> authenticate(call, acl)));
        registry.command("ACL WHOAMI")
                .flags(LOADING)
                .summary("Names the connection's user.")
                .run(handler(call ->
                        call.reply().text(call.session().profile().user().name())));
        registry.command("ACL CAT")
                .syntax("[category]")
                .flags(LOADING)
                .summary("Lists the categories, or the commands of one.")
                .run(handler(AclCommands::categories));
        registry.command("ACL GENPASS")
                .syntax("[bits:integer]")
                .flags(LOADING)
                .summary("Makes a random password.")
                .run(AclCommands::generatePassword);
        admin(registry, "USERS", "Lists the users' names.")
                .run(call ->
                        texts(call.reply(), acl.users().stream().map(User::name).toList()));
        admin(registry, "LIST", "Lists the users with their rules.")
                .run(call -> texts(
                        call.reply(), acl.users().stream().map(User::toString).toList()));
        admin(registry, "GETUSER", "Describes a user.")
                .string("username")
                .run(call -> describe(call.reply(), acl.user(call.args().nextString())));
        admin(registry, "SETUSER", "Creates or changes a user, by all of the rules or none.")
                .syntax("username [rule...]")
                .run(call -> set(call, acl));
        admin(registry, "DELUSER", "Removes users, and closes their connections.")
                .strings("username")
                .run(call -> delete(call, acl));
        admin(registry, "DRYRUN", "Says whether a user may run a command.")
                .syntax("username command [arg...]")
                .run(handler(call -> dryRun(call, acl)));
        admin(registry, "LOG", "Lists the latest denials, or clears them.")
                .syntax("[count:integer|RESET]")
                .run(call -> log(call, acl.log()));
    }

    private static CommandBuilder admin(Registry registry, String name, String summary) {
        return registry.command("ACL " + name).flags(ADMIN, LOADING).summary(summary);
    }

    private static void authenticate(EngineCall call, Acl acl) {
        Arguments args = call.args();
        if (args.remaining() > 2) {
            throw CommandException.syntax();
        }
        if (args.remaining() == 1 && acl.defaultUser().needsNoPassword()) {
            throw new CommandException(
                    "ERR AUTH <password> called without any password configured for the default user. Are you sure your configuration is correct?");
        }
        acl.authenticate(
                call.session(), args.remaining() == 2 ? args.next() : Bytes.of(User.DEFAULT_NAME), args.next());
        call.reply().ok();
    }

    private static void categories(EngineCall call) {
        CommandTable commands = call.engine().catalog().commands();
        if (!call.args().hasNext()) {
            texts(call.reply(), Acl.categories(commands));
            return;
        }
        String given = call.args().nextString();
        String category = given.toLowerCase(Locale.ROOT);
        call.args().expectEnd();
        if (!Acl.categories(commands).contains(category)) {
            throw new CommandException("ERR Unknown category '" + given + "'");
        }
        texts(
                call.reply(),
                commands.withSubcommands()
                        .filter(command -> command.categories().contains(category))
                        .map(Command::name)
                        .toList());
    }

    private static void generatePassword(Call call) {
        long bits = call.args().hasNext() ? call.args().nextLong() : 256;
        call.args().expectEnd();
        if (bits < 1 || bits > MAX_PASSWORD_BITS) {
            throw new CommandException(
                    "ERR ACL GENPASS argument must be the number of bits for the output password, a positive number up to "
                            + MAX_PASSWORD_BITS);
        }
        byte[] bytes = new byte[MAX_PASSWORD_BITS / Byte.SIZE];
        new SecureRandom().nextBytes(bytes);
        call.reply().text(HexFormat.of().formatHex(bytes).substring(0, Math.ceilDiv((int) bits, 4)));
    }

    private static void describe(Reply reply, @Nullable User user) {
        if (user == null) {
            reply.nil();
            return;
        }
        reply.map(6);
        reply.text("flags");
        reply.set(user.flags().size());
        user.flags().forEach(reply::text);
        reply.text("passwords");
        texts(reply, user.passwordHashes());
        describe(reply, user.selectors().getFirst());
        reply.text("selectors");
        reply.array(user.selectors().size() - 1);
        user.selectors().stream().skip(1).forEach(selector -> {
            reply.map(3);
            describe(reply, selector);
        });
    }

    private static void describe(Reply reply, Selector selector) {
        Replies.field(reply, "commands", selector.commands());
        Replies.field(reply, "keys", selector.keys());
        Replies.field(reply, "channels", selector.channels());
    }

    private static void set(Call call, Acl acl) {
        String name = call.args().nextString();
        List<Bytes> rules = call.args().next(call.args().remaining());
        try {
            acl.put(acl.derive(acl.user(name), name, rules));
        } catch (User.BadRule e) {
            throw new CommandException(
                    "ERR Error in ACL SETUSER modifier '" + rules.get(e.index()) + "': " + e.getMessage());
        } catch (IllegalArgumentException e) {
            throw new CommandException("ERR " + e.getMessage());
        }
        call.reply().ok();
    }

    private static void delete(Call call, Acl acl) {
        List<String> names = call.args().next(call.args().remaining()).stream()
                .map(Bytes::toString)
                .toList();
        if (names.contains(User.DEFAULT_NAME)) {
            throw new CommandException("ERR The 'default' user cannot be removed");
        }
        call.reply().integer(names.stream().filter(acl::remove).count());
    }

    private static void dryRun(EngineCall call, Acl acl) {
        String name = call.args().nextString();
        User user = acl.user(name);
        if (user == null) {
            throw new CommandException("ERR User '" + name + "' not found");
        }
        Request request = Request.of(call.args().next(call.args().remaining()).toArray());
        Command command = call.engine().catalog().commands().find(request);
        if (command == null) {
            throw new CommandException("ERR Command '" + request.word(0) + "' not found");
        }
        command.checkArity(request);
        Denial denial = Acl.isOpenToAll(command) ? null : user.denial(command, request);
        if (denial == null) {
            call.reply().ok();
        } else {
            call.reply().text(denial.explain(name));
        }
    }

    private static void log(Call call, DenialLog log) {
        if (call.args().remaining() > 1) {
            throw CommandException.syntax();
        }
        if (call.args().nextIs("RESET")) {
            log.clear();
            call.reply().ok();
        } else {
            log.reply(call.reply(), call.args().hasNext() ? call.args().nextLong() : 10);
        }
    }

    private static void texts(Reply reply, Collection<String> texts) {
        reply.array(texts.size());
        texts.forEach(reply::text);
    }
}
