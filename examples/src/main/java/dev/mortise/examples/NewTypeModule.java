package dev.mortise.examples;

import dev.mortise.api.Call;
import dev.mortise.api.DataType;
import dev.mortise.api.IndexRange;
import dev.mortise.api.RedisModule;
import dev.mortise.api.Registry;
import dev.mortise.api.ValueReader;
import dev.mortise.api.ValueWriter;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** NewType: a singly linked list of longs. */
public final class NewTypeModule implements RedisModule {
    record Node(long value, @Nullable Node next) {}

    static final class NewType {
        @Nullable
        Node head;

        long length;

        long push(long... values) {
            for (long value : values) {
                head = new Node(value, head);
            }
            return length += values.length;
        }

        LongStream values() {
            return Stream.iterate(head, Objects::nonNull, Node::next).mapToLong(Node::value);
        }
    }

    static final DataType<NewType> TYPE = DataType.of("newtype-1", NewType::new)
            .encoding("linkedlist")
            .memory(list -> 24 + 24 * list.length)
            .codec(0, NewTypeModule::save, NewTypeModule::load);

    @Override
    public void register(Registry registry) {
        registry.type(TYPE);
        registry.write("NTINSERT").key("key").integers("value").run(call -> {
            NewType list = call.keys().writeOrCreate(call.args().next(), TYPE);
            call.reply().integer(list.push(call.args().remainingLongs()));
        });
        registry.read("NTRANGE").key("key").integer("start").integer("stop").run(NewTypeModule::range);
        registry.read("NTLEN").key("key").run(call -> call.reply().integer(read(call).length));
    }

    private static void range(Call call) {
        NewType list = read(call);
        IndexRange range = IndexRange.of(call.args().nextLong(), call.args().nextLong(), list.length);
        call.reply().array(range.count());
        list.values().skip(range.start()).limit(range.count()).forEach(call.reply()::integer);
    }

    private static NewType read(Call call) {
        return call.keys().readOrNew(call.args().next(), TYPE);
    }

    private static void save(NewType list, ValueWriter out) {
        out.writeUnsigned(list.length);
        list.values().forEach(out::writeSigned);
    }

    private static NewType load(ValueReader in) {
        long[] headFirst =
                LongStream.generate(in::readSigned).limit(in.readCount()).toArray();
        NewType list = new NewType();
        IntStream.range(0, headFirst.length).forEach(i -> list.push(headFirst[headFirst.length - 1 - i]));
        return list;
    }
}
