package dev.mortise.engine.commands;

import static dev.mortise.api.CommandFlag.FAST;
import static dev.mortise.api.CommandFlag.SHRINKS;
import static dev.mortise.engine.EngineCall.handler;

import dev.mortise.api.Arguments;
import dev.mortise.api.Bytes;
import dev.mortise.api.CommandException;
import dev.mortise.api.CommandFlag;
import dev.mortise.api.Registry;
import dev.mortise.engine.EngineCall;
import dev.mortise.engine.keyspace.Keyspace;
import java.util.stream.IntStream;

/** Commands on whole databases. */
final class DatabaseCommands {
    private DatabaseCommands() {}

    static void register(Registry registry) {
        registry.group("connection")
                .command("SELECT")
                .integer("index")
                .flags(FAST, CommandFlag.LOADING)
                .summary("Changes the connection's database.")
                .run(handler(DatabaseCommands::select));
        registry.read("DBSIZE")
                .categories("keyspace")
                .flags(FAST)
                .summary("Counts the keys of the database.")
                .run(handler(call -> call.reply().integer(call.keys().database().size())));
        registry.write("FLUSHDB")
                .categories("keyspace")
                .flags(CommandFlag.DANGEROUS)
                .flags(SHRINKS)
                .syntax("[ASYNC|SYNC]")
                .summary("Deletes every key of the database.")
                .run(handler(DatabaseCommands::flushOne));
        registry.write("FLUSHALL")
                .categories("keyspace")
                .flags(CommandFlag.DANGEROUS)
                .flags(SHRINKS)
                .syntax("[ASYNC|SYNC]")
                .summary("Deletes every key of every database.")
                .run(handler(DatabaseCommands::flushAll));
        registry.write("SWAPDB")
                .categories("keyspace")
                .flags(CommandFlag.DANGEROUS)
                .syntax("index1:integer index2:integer")
                .flags(FAST, SHRINKS)
                .summary("Swaps the keys of two databases.")
                .run(handler(DatabaseCommands::swap));
    }

    /** Reads the number of a database that exists. */
    static int nextDatabase(EngineCall call) {
        return existing(call, (int) call.args().nextBetween(Integer.MIN_VALUE, Integer.MAX_VALUE));
    }

    private static int existing(EngineCall call, int number) {
        if (number < 0 || number >= call.engine().keyspace().databaseCount()) {
            throw new CommandException("ERR DB index is out of range");
        }
        return number;
    }

    private static void select(EngineCall call) {
        call.session().select(nextDatabase(call));
        call.reply().ok();
    }

    private static void flushOne(EngineCall call) {
        readFlushMode(call.args());
        flush(call, call.session().database());
        call.reply().ok();
    }

    private static void flushAll(EngineCall call) {
        readFlushMode(call.args());
        Keyspace keyspace = call.engine().keyspace();
        IntStream.range(0, keyspace.databaseCount())
                .filter(number -> number == 0 || keyspace.database(number).size() > 0)
                .forEach(number -> flush(call, number));
        call.replyWhenDone(call.engine().flushedAll());
    }

    private static void flush(EngineCall call, int number) {
        call.engine().keyChanges().beforeReplacing(number, number);
        call.databaseChanged(call.engine().keyspace().flush(number));
        call.engine().tasks().add("flushdb", number, Bytes.EMPTY);
    }

    /** The modes do not differ: a flush swaps the tables, and the collector frees the old ones in the background. */
    private static void readFlushMode(Arguments args) {
        if (args.remaining() > 1 || (args.hasNext() && !args.nextIs("ASYNC") && !args.nextIs("SYNC"))) {
            throw CommandException.syntax();
        }
    }

    private static void swap(EngineCall call) {
        int first = nextIndex(call.args(), "ERR invalid first DB index");
        int second = nextIndex(call.args(), "ERR invalid second DB index");
        if (existing(call, first) != existing(call, second)) {
            call.engine().keyChanges().beforeReplacing(first, second);
        }
        call.engine().keyspace().swap(first, second);
        call.databaseChanged(1);
        call.reply().ok();
    }

    private static int nextIndex(Arguments args, String error) {
        long number = args.nextLong(error);
        if (number != (int) number) {
            throw new CommandException(error);
        }
        return (int) number;
    }
}
