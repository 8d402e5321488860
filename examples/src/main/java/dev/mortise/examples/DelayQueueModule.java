package dev.mortise.examples;

import dev.mortise.api.Bytes;
import dev.mortise.api.Call;
import dev.mortise.api.CommandFlag;
import dev.mortise.api.DataType;
import dev.mortise.api.RedisModule;
import dev.mortise.api.Registry;
import dev.mortise.api.ValueReader;
import dev.mortise.api.ValueWriter;
import dev.mortise.api.Wait;
import dev.mortise.structures.ScoreCursor;
import dev.mortise.structures.ScoreTree;
import java.util.List;

/** Items that each become due at a time, and a pop that waits for the first. It reuses the tree of the built-in sorted sets. */
public final class DelayQueueModule implements RedisModule {
    /** A double holds every millisecond up to here. */
    private static final long MAX_TIME = 1L << 52;

    static final DataType<ScoreTree> TYPE = DataType.of("delayqueu", ScoreTree::new)
            .memory(ScoreTree::memory)
            .copy(ScoreTree::copy)
            .emptyWhen(queue -> queue.size() == 0)
            .codec(0, DelayQueueModule::save, DelayQueueModule::load);

    @Override
    public void register(Registry registry) {
        registry.type(TYPE);
        registry.write("DELAY.PUSH")
                .key("key")
                .string("item")
                .integer("milliseconds")
                .run(call -> push(call, call.now()));
        registry.write("DELAY.PUSHAT")
                .key("key")
                .string("item")
                .integer("unix-milliseconds")
                .run(call -> push(call, 0));
        registry.write("DELAY.POP")
                .key("key")
                .syntax("[BLOCK milliseconds:integer]")
                .flags(CommandFlag.BLOCKING, CommandFlag.SHRINKS)
                .run(DelayQueueModule::pop);
        registry.write("DELAY.CANCEL")
                .key("key")
                .string("item")
                .flags(CommandFlag.SHRINKS)
                .run(call -> call.reply()
                        .integer(remove(call, call.args().next(), call.args().next())));
        registry.read("DELAY.LEN")
                .key("key")
                .run(call -> call.reply()
                        .integer(call.keys().readOrNew(call.args().next(), TYPE).size()));
    }

    /** An item that is there already moves to the new time. Replies with the length. */
    private static void push(Call call, long from) {
        Bytes key = call.args().next();
        Bytes item = call.args().next();
        long due = from + call.args().nextBetween(0, MAX_TIME - from);
        ScoreTree queue = call.keys().writeOrCreate(key, TYPE);
        queue.put(item, (double) due);
        call.logAs("DELAY.PUSHAT", key, item, due); // Otherwise asking for the time would log the whole queue.
        call.reply().integer(queue.size());
    }

    private static void pop(Call call) {
        Bytes key = call.args().next();
        boolean blocks = call.args().nextIs("BLOCK");
        Wait wait = Wait.on(
                TYPE, List.of(key), blocks ? Wait.parseMillis(call.args().next()) : 0);
        call.args().expectEnd();
        ScoreTree queue = call.keys().read(key, TYPE);
        ScoreCursor first = queue == null ? null : queue.at(0);
        if (first != null && first.score() <= (double) call.now()) {
            Bytes item = first.member().copy();
            call.reply().bulk(item);
            remove(call, key, item);
        } else if (!blocks || !call.block(first == null ? wait : wait.orUntil((long) first.score()))) {
            call.reply().nilArray();
        }
    }

    private static boolean remove(Call call, Bytes key, Bytes item) {
        boolean found = call.keys().readOrNew(key, TYPE).rank(item) >= 0;
        if (found) {
            call.keys().writeOrCreate(key, TYPE).remove(item);
            call.logAs("DELAY.CANCEL", key, item);
        }
        return found;
    }

    private static void save(ScoreTree queue, ValueWriter out) {
        out.writeUnsigned(queue.size());
        for (int rank = 0; rank < queue.size(); rank++) {
            ScoreCursor entry = queue.at(rank);
            out.writeBytes(entry.member());
            out.writeUnsigned((long) entry.score());
        }
    }

    private static ScoreTree load(ValueReader in) {
        ScoreTree queue = new ScoreTree();
        for (int left = in.readCount(); left > 0; left--) {
            queue.put(in.readView(), (double) in.readUnsigned());
        }
        return queue;
    }
}
