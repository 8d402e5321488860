package dev.mortise.persistence;

import dev.mortise.api.Bytes;
import dev.mortise.api.Call;
import dev.mortise.api.CommandException;
import dev.mortise.api.DataType;
import dev.mortise.api.RedisModule;
import dev.mortise.api.Registry;
import dev.mortise.api.ValueReader;
import dev.mortise.api.ValueWriter;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Two list types that between them use every optional part of the API, with commands that misbehave on request. */
final class BagModule implements RedisModule {
    /** Objects that were created, copied or held by a key, and whose free hook has not run. */
    final Set<List<Long>> live = Collections.synchronizedSet(Collections.newSetFromMap(new IdentityHashMap<>()));

    final List<String> faults = new CopyOnWriteArrayList<>();

    final DataType<List<Long>> full = base("fullbag-1")
            .inlineEncoding("packed", bag -> bag.size() <= 3, BagModule::pack, BagModule::unpack)
            .copy(bag -> track(new ArrayList<>(bag)))
            .rewrite((key, bag, out) -> bag.forEach(item -> out.emit("FULL.ADD", key, item)))
            .codec(0, BagModule::save, BagModule::load);
    final DataType<List<Long>> bare = base("barebag-1").codec(0, BagModule::save, BagModule::load);

    private DataType.Builder<List<Long>> base(String name) {
        return DataType.<List<Long>>of(name, () -> track(new ArrayList<>()))
                .emptyWhen(List::isEmpty)
                .memory(bag -> 16L * track(bag).size())
                .free(bag -> {
                    if (bag.contains(Long.MIN_VALUE)) {
                        faults.add("freed twice");
                    }
                    live.remove(bag);
                    bag.add(Long.MIN_VALUE); // Shows in any later use.
                });
    }

    private List<Long> track(List<Long> bag) {
        live.add(bag);
        return bag;
    }

    @Override
    public void register(Registry registry) {
        register(registry, "FULL", full);
        register(registry, "BARE", bare);
    }

    private static void register(Registry registry, String prefix, DataType<List<Long>> type) {
        registry.type(type);
        Function<Call, List<Long>> open =
                call -> call.keys().writeOrCreate(call.args().next(), type);
        registry.write(prefix + ".ADD")
                .key("key")
                .integer("item")
                .run(call ->
                        call.reply().integer(open.apply(call).add(call.args().nextLong())));
        registry.write(prefix + ".STAMP")
                .key("key")
                .run(call -> call.reply()
                        .integer(open.apply(call).add(call.now() + call.random().nextInt(1000))));
        registry.write(prefix + ".MOVE").key("from").key("to").run(call -> {
            List<Long> from = open.apply(call);
            Long item = from.isEmpty() ? 0L : from.remove(0);
            call.reply().integer(open.apply(call).add(item)); // May end in WRONGTYPE, halfway.
        });
        registry.write(prefix + ".POP").key("key").run(call -> {
            List<Long> bag = call.keys().write(call.args().next(), type);
            call.reply().integer(bag == null ? 0 : bag.remove(0));
        });
        registry.write(prefix + ".FAIL").key("key").run(call -> {
            open.apply(call).add(7L);
            throw new CommandException("ERR halfway");
        });
    }

    private static Bytes pack(List<Long> bag) {
        ByteBuffer bytes = ByteBuffer.allocate(Long.BYTES * bag.size());
        bag.forEach(bytes::putLong);
        return Bytes.wrap(bytes.array());
    }

    private static List<Long> unpack(Bytes packed) {
        ByteBuffer bytes = ByteBuffer.wrap(packed.toArray());
        return Stream.generate(bytes::getLong)
                .limit(packed.length() / Long.BYTES)
                .collect(Collectors.toCollection(ArrayList::new));
    }

    private static void save(List<Long> bag, ValueWriter out) {
        out.writeUnsigned(bag.size());
        bag.forEach(out::writeSigned);
    }

    private static List<Long> load(ValueReader in) {
        return Stream.generate(in::readSigned).limit(in.readCount()).collect(Collectors.toCollection(ArrayList::new));
    }
}
