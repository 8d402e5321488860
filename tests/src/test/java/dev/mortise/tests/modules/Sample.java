package dev.mortise.tests.modules;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mortise.Client;
import dev.mortise.api.Call;
import dev.mortise.api.CommandException;
import dev.mortise.api.DataType;
import dev.mortise.api.RedisModule;
import dev.mortise.api.Registry;
import dev.mortise.api.ValueReader;
import dev.mortise.api.ValueWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A module with one type, a list of numbers, that tests spoil in one way each. As it stands it is right. */
class Sample implements RedisModule {
    static final class Numbers {
        final List<Long> values = new ArrayList<>();
    }

    DataType<Numbers> type;

    DataType.Builder<Numbers> describe() {
        return DataType.of("numbers-1", Numbers::new).memory(numbers -> 60 + 24L * numbers.values.size());
    }

    int codecVersion() {
        return 0;
    }

    void save(Numbers numbers, ValueWriter out) {
        out.writeUnsigned(numbers.values.size());
        numbers.values.forEach(out::writeSigned);
    }

    Numbers load(ValueReader in) {
        Numbers numbers = new Numbers();
        for (int left = in.readCount(); left > 0; left--) {
            numbers.values.add(in.readSigned());
        }
        return numbers;
    }

    /** Inserts at the head. */
    void push(Call call) {
        Numbers numbers = open(call);
        numbers.values.addFirst(call.args().nextLong());
        call.reply().integer(numbers.values.size());
    }

    void list(Call call) {
        List<Long> values = call.keys().readOrNew(call.args().next(), type).values;
        call.reply().array(values.size());
        values.forEach(call.reply()::integer);
    }

    void registerMore(Registry registry) {}

    final Numbers open(Call call) {
        return call.keys().writeOrCreate(call.args().next(), type);
    }

    @Override
    public final void register(Registry registry) {
        type = describe().codec(codecVersion(), this::save, this::load);
        registry.type(type);
        registry.write("N.PUSH").key("key").integer("value").run(this::push);
        registry.read("N.LIST").key("key").run(this::list);
        registerMore(registry);
    }

    @Override
    public String name() {
        return "sample";
    }

    /** One with more declarations. */
    static Supplier<RedisModule> with(BiConsumer<Sample, Registry> more) {
        return () -> new Sample() {
            @Override
            void registerMore(Registry registry) {
                more.accept(this, registry);
            }
        };
    }

    static String error(Client client, Object... words) {
        return assertThrows(CommandException.class, () -> client.call(words)).getMessage();
    }

    static void assertContains(String text, String... parts) {
        Stream.of(parts).forEach(part -> assertTrue(text.contains(part), text));
    }
}
