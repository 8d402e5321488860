package dev.mortise.types.pop;

import dev.mortise.api.Arguments;
import dev.mortise.api.Bytes;
import dev.mortise.api.Call;
import dev.mortise.api.DataType;
import dev.mortise.api.Wait;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The commands that pop from the first of several keys that exists.
 *
 * @param <T> the class of the values
 * @param <E> the two ends of a value, named as the commands spell them
 */
public final class MultiKeyPops<T, E extends Enum<E>> {
    private static final long NO_WAIT = -1;

    /**
     * Pops from a key that exists, replies with an array of what it took, and logs a pop that does not block.
     *
     * @param <T> the class of the values
     * @param <E> the two ends of a value
     */
    @FunctionalInterface
    public interface CountedPop<T, E> {
        void run(Call call, Bytes key, T value, E end, long count);
    }

    private final DataType<T> type;
    private final Class<E> ends;
    private final CountedPop<T, E> countedPop;

    public MultiKeyPops(DataType<T> type, Class<E> ends, CountedPop<T, E> countedPop) {
        this.type = type;
        this.ends = ends;
        this.countedPop = countedPop;
    }

    /** {@code numkeys key... end [COUNT count]}. */
    public void popMany(Call call) {
        popMany(call, null);
    }

    /** {@code timeout numkeys key... end [COUNT count]}. */
    public void popManyOrWait(Call call) {
        popMany(call, call.args().next());
    }

    /** As in Redis, a mistake in the timeout is the last to be noticed. */
    private void popMany(Call call, @Nullable Bytes timeout) {
        Arguments args = call.args();
        List<Bytes> keys = args.next(args.nextAtLeast(1, "ERR numkeys should be greater than 0"));
        E end = args.nextChoice(ends);
        long count = args.nextIs("COUNT") ? args.nextAtLeast(1, "ERR count should be greater than 0") : 1;
        args.expectEnd();
        popFirst(call, keys, timeout == null ? NO_WAIT : Wait.parseSeconds(timeout), (key, value) -> {
            call.reply().array(2);
            call.reply().bulk(key);
            countedPop.run(call, key, value, end, count);
        });
    }

    /** {@code key... timeout}. The pop gets a key and its value for reading, and gives the whole reply. */
    public void popOneOrWait(Call call, BiConsumer<Bytes, T> pop) {
        List<Bytes> keys = call.args().next(call.args().remaining() - 1L);
        popFirst(call, keys, Wait.parseSeconds(call.args().next()), pop);
    }

    private void popFirst(Call call, List<Bytes> keys, long timeoutMillis, BiConsumer<Bytes, T> pop) {
        for (Bytes key : keys) {
            T value = call.keys().read(key, type);
            if (value != null) {
                pop.accept(key, value);
                return;
            }
        }
        if (timeoutMillis == NO_WAIT || !call.block(Wait.on(type, keys, timeoutMillis))) {
            call.reply().nilArray();
        }
    }
}
