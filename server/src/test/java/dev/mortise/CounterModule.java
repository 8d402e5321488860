package dev.mortise;

import dev.mortise.api.Call;
import dev.mortise.api.DataType;
import dev.mortise.api.RedisModule;
import dev.mortise.api.Registry;
import dev.mortise.api.ValueWriter;
import java.util.concurrent.atomic.AtomicLong;

/** A small type, with commands that go wrong in the ways that an author's might. */
final class CounterModule implements RedisModule {
    /** A counter with this value cannot be saved. */
    static final long UNSAVABLE = -13;

    static final DataType<AtomicLong> TYPE = DataType.of("counter-1", AtomicLong::new)
            .memory(counter -> 24)
            .codec(0, CounterModule::save, in -> new AtomicLong(in.readSigned()));

    @Override
    public void register(Registry registry) {
        registry.type(TYPE);
        registry.write("C.ADD")
                .key("key")
                .integer("amount")
                .run(call -> call.reply().integer(add(call)));
        registry.read("C.GET")
                .key("key")
                .run(call -> call.reply()
                        .integer(call.keys().readOrNew(call.args().next(), TYPE).get()));
        registry.write("C.CRASH").key("key").integer("amount").run(call -> {
            call.reply().array(2);
            call.reply().integer(add(call));
            throw new IllegalStateException("a bug\r\n+OK");
        });
        registry.read("C.SHORT").run(call -> call.reply().array(1));
        registry.read("C.SNEAK")
                .key("key")
                .integer("amount")
                .run(call -> call.reply().integer(add(call)));
    }

    private static long add(Call call) {
        return call.keys()
                .writeOrCreate(call.args().next(), TYPE)
                .addAndGet(call.args().nextLong());
    }

    private static void save(AtomicLong counter, ValueWriter out) {
        if (counter.get() == UNSAVABLE) {
            throw new IllegalStateException("unlucky");
        }
        out.writeSigned(counter.get());
    }
}
