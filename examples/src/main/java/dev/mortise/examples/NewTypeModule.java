package dev.mortise.examples;

import dev.mortise.api.Call;
import dev.mortise.api.DataType;
import dev.mortise.api.IndexRange;
import dev.mortise.api.RedisModule;
import dev.mortise.api.Registry;
import dev.mortise.api.ValueReader;
import dev.mortise.api.ValueWriter;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** NewType: a singly linked list of longs. A node holds several, as the garbage collector charges by the object. */
public final class NewTypeModule implements RedisModule {
    private static final int SLOTS = 32;

    record Node(LongBuffer values, @Nullable Node next) {}

    static final class NewType {
        private @Nullable Node head;
        private long length;

        void push(long value) {
            if (head == null || length % SLOTS == 0) {
                head = new Node(LongBuffer.allocate(SLOTS), head);
            }
            head.values.put(SLOTS - 1 - (int) (length++ % SLOTS), value);
        }

        LongStream values() {
            return Stream.iterate(head, Objects::nonNull, Node::next)
                    .flatMapToLong(node -> LongStream.of(node.values.array()))
                    .skip(Math.floorMod(-length, SLOTS));
        }
    }

    static final DataType<NewType> TYPE = DataType.of("newtype-1", NewType::new)
            .encoding("linkedlist")
            .memory(list -> 200 + 11 * list.length)
            .codec(0, NewTypeModule::save, NewTypeModule::load);

    @Override
    public void register(Registry registry) {
        registry.type(TYPE);
        registry.write("NTINSERT").key("key").integers("value").run(call -> {
            NewType list = call.keys().writeOrCreate(call.args().next(), TYPE);
            while (call.args().hasNext()) {
                list.push(call.args().nextLong());
            }
            call.reply().integer(list.length);
        });
        registry.read("NTRANGE").key("key").integer("start").integer("stop").run(NewTypeModule::range);
        registry.read("NTLEN").key("key").run(call -> {
            call.reply().integer(call.keys().readOrNew(call.args().next(), TYPE).length);
        });
    }

    private static void range(Call call) {
        NewType list = call.keys().readOrNew(call.args().next(), TYPE);
        IndexRange range = IndexRange.of(call.args().nextLong(), call.args().nextLong(), list.length);
        call.reply().array(range.count());
        list.values().skip(range.start()).limit(range.count()).forEach(call.reply()::integer);
    }

    private static void save(NewType list, ValueWriter out) {
        out.writeUnsigned(list.length);
        list.values().forEach(out::writeSigned);
    }

    private static NewType load(ValueReader in) {
        long[] values = new long[in.readCount()];
        Arrays.setAll(values, i -> in.readSigned());
        NewType list = new NewType();
        IntStream.rangeClosed(1, values.length).forEach(fromEnd -> list.push(values[values.length - fromEnd]));
        return list;
    }
}
