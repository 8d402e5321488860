package dev.mortise.scripting;

import static java.util.Objects.requireNonNull;

import dev.mortise.api.Bytes;
import dev.mortise.api.CommandException;
import dev.mortise.api.Numbers;
import dev.mortise.api.Reply;
import dev.mortise.api.Script;
import dev.mortise.scripting.lua.Lua;
import dev.mortise.scripting.lua.LuaError;
import dev.mortise.scripting.lua.LuaStack;
import dev.mortise.scripting.lua.LuaType;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** The {@code redis} table, which scripts also know as {@code server}. */
final class RedisLibrary {
    private static final Logger LOG = LoggerFactory.getLogger("dev.mortise.script");
    private static final List<Level> LEVELS = List.of(Level.TRACE, Level.DEBUG, Level.INFO, Level.WARN);
    private static final int REPLICATE_TO_ALL = 3;

    /** The Redis that {@code INFO} claims to be. */
    private static final String VERSION = "7.2.0";

    private final Lua lua;
    private final LuaValues values;
    private @Nullable Script script;
    private int protocol;

    RedisLibrary(Lua lua) {
        this.lua = lua;
        this.values = new LuaValues(lua);
    }

    void serve(@Nullable Script running) {
        script = running;
        protocol = 2;
    }

    /** Pushes the table. */
    void push() {
        lua.pushTable(0, 24);
        lua.define("call", () -> call(true));
        lua.define("pcall", () -> call(false));
        lua.define("error_reply", () -> makeReply("err"));
        lua.define("status_reply", () -> makeReply("ok"));
        lua.define("sha1hex", this::sha1);
        lua.define("log", this::log);
        lua.define("setresp", this::setProtocol);
        lua.define("acl_check_cmd", this::checkPermission);
        lua.define("set_repl", this::setReplication);
        lua.define("replicate_commands", () -> answer(true));
        lua.define("breakpoint", () -> answer(false));
        lua.define("debug", () -> 0);
        numberInOrder("LOG_DEBUG", "LOG_VERBOSE", "LOG_NOTICE", "LOG_WARNING");
        numberInOrder("REPL_NONE", "REPL_AOF", "REPL_REPLICA", "REPL_ALL");
        numberInOrder("REPL_NONE", "REPL_AOF", "REPL_SLAVE");
        lua.push(Stream.of(VERSION.split("\\."))
                .mapToInt(Integer::parseInt)
                .reduce(0, (high, low) -> high << Byte.SIZE | low));
        lua.setField(-2, "REDIS_VERSION_NUM");
        lua.push(VERSION);
        lua.setField(-2, "REDIS_VERSION");
    }

    /** The text of the error reply that a script has returned, if it has. */
    @Nullable
    String errorOnTop() {
        return values.errorAt(lua.top());
    }

    /** Replies with what a script has returned. */
    void writeTop(Reply reply) {
        values.write(lua.top(), reply, protocol, 0);
    }

    private void numberInOrder(String... names) {
        for (int number = 0; number < names.length; number++) {
            lua.push(number);
            lua.setField(-2, names[number]);
        }
    }

    private int answer(boolean value) {
        lua.push(value);
        return 1;
    }

    /** Leaves an error reply on the stack, and returns what raises it. */
    private LuaError failure(String reply) {
        lua.setTop(0);
        lua.push(reply);
        lua.wrap("err");
        return LuaError.onStack();
    }

    private int call(boolean raisesErrors) {
        Object reply;
        try {
            reply = requireNonNull(script).invoke(protocol, words());
        } catch (CommandException badArguments) {
            reply = badArguments;
        }
        if (raisesErrors && reply instanceof CommandException error) {
            throw failure(requireNonNull(error.getMessage()));
        }
        values.push(reply, protocol);
        return 1;
    }

    private Object[] words() {
        Object[] words = new Object[lua.top()];
        if (words.length == 0) {
            throw new CommandException("ERR Please specify at least one argument for this redis lib call");
        }
        long bytes = 0;
        for (int index = 1; index <= words.length; index++) {
            Bytes word = switch (lua.type(index)) {
                case STRING -> lua.string(index);
                case NUMBER -> print(lua.number(index));
                default -> throw new CommandException("ERR Command arguments must be strings or integers");
            };
            bytes = LuaStack.checkCopied(bytes + word.length());
            words[index - 1] = word;
        }
        return words;
    }

    private static Bytes print(double number) {
        return number == (long) number && Math.abs(number) < 0x1p62
                ? Bytes.of((long) number)
                : Bytes.of(Numbers.print(number));
    }

    private int makeReply(String field) {
        if (lua.top() != 1 || lua.type(1) != LuaType.STRING) {
            values.push(new CommandException("ERR wrong number or type of arguments"), protocol);
            return 1;
        }
        if (field.equals("err")) {
            String text = lua.string(1).toString().replaceFirst("^-", "").replaceFirst("[\r\n]+$", "");
            lua.push(text.contains(" ") ? text : "ERR " + text);
        }
        lua.wrap(field);
        return 1;
    }

    private int sha1() {
        if (lua.top() != 1) {
            throw failure("ERR wrong number of arguments");
        }
        lua.push(ScriptCache.sha1(lua.text(1)));
        return 1;
    }

    private int log() {
        if (lua.top() < 2) {
            throw failure("ERR redis.log() requires two arguments or more.");
        }
        if (lua.type(1) != LuaType.NUMBER && !Numbers.isLong(lua.text(1))) {
            throw failure("ERR First argument must be a number (log level).");
        }
        int level = (int) lua.number(1);
        if (level < 0 || level >= LEVELS.size()) {
            throw failure("ERR Invalid log level.");
        }
        LOG.atLevel(LEVELS.get(level))
                .log(() -> IntStream.rangeClosed(2, lua.top())
                        .mapToObj(index -> lua.text(index).quoted(4096))
                        .collect(Collectors.joining(" ")));
        return 0;
    }

    private int setProtocol() {
        if (lua.top() != 1) {
            throw failure("ERR redis.setresp() requires one argument.");
        }
        int wanted = (int) lua.number(1);
        if (wanted != 2 && wanted != 3) {
            throw failure("ERR RESP version must be 2 or 3.");
        }
        protocol = wanted;
        return 0;
    }

    private int checkPermission() {
        try {
            return answer(requireNonNull(script).isAllowed(words()));
        } catch (CommandException e) {
            throw failure(requireNonNull(e.getMessage()));
        }
    }

    private int setReplication() {
        int targets = lua.top() == 1 ? (int) lua.number(1) : -1;
        if (targets < 0 || targets > REPLICATE_TO_ALL) {
            throw failure("ERR Invalid replication flags. Use REPL_AOF, REPL_REPLICA, REPL_ALL or REPL_NONE.");
        }
        if (targets != REPLICATE_TO_ALL) {
            throw failure("ERR Mortise logs and replicates every write, so redis.set_repl() takes only REPL_ALL");
        }
        return 0;
    }
}
