package dev.mortise.examples;

import dev.mortise.api.DataType;
import dev.mortise.api.IndexRange;
import dev.mortise.api.RedisModule;
import dev.mortise.api.Registry;
import dev.mortise.api.ValueReader;
import dev.mortise.api.ValueWriter;
import java.nio.LongBuffer;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** NewType: a singly linked list of longs. A node holds several, as the garbage collector charges by the object. */
public final class NewTypeModule implements RedisModule {
    record Node(LongBuffer values, @Nullable Node next) {}

    static final class NewType {
        private @Nullable Node head;
        private long length;

        void push(long value) {
            if (head == null || !head.values.hasRemaining()) head = new Node(LongBuffer.allocate(32), head);
            head.values.put(value);
            length++;
        }

        LongStream values() {
            return Stream.iterate(head, Objects::nonNull, Node::next)
                    .flatMapToLong(node -> IntStream.iterate(node.values.position() - 1, i -> i >= 0, i -> i - 1)
                            .mapToLong(node.values::get));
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
            for (long value : call.args().remainingLongs()) list.push(value);
            call.reply().integer(list.length);
        });
        registry.read("NTRANGE").key("key").integer("start").integer("stop").run(call -> {
            NewType list = call.keys().readOrNew(call.args().next(), TYPE);
            IndexRange range = IndexRange.of(call.args().nextLong(), call.args().nextLong(), list.length);
            call.reply().array(range.count());
            list.values().skip(range.start()).limit(range.count()).forEach(call.reply()::integer);
        });
        registry.read("NTLEN").key("key").run(call -> {
            call.reply().integer(call.keys().readOrNew(call.args().next(), TYPE).length);
        });
    }

    private static void save(NewType list, ValueWriter out) {
        out.writeUnsigned(list.length);
        list.values().forEach(out::writeSigned);
    }

    private static NewType load(ValueReader in) {
        long[] values =
                LongStream.range(0, in.readCount()).map(i -> in.readSigned()).toArray();
        NewType list = new NewType();
        for (int i = values.length - 1; i >= 0; i--) list.push(values[i]);
        return list;
    }
}
