package dev.mortise.examples;

import dev.mortise.api.Bytes;
import dev.mortise.api.Call;
import dev.mortise.api.CommandException;
import dev.mortise.api.DataType;
import dev.mortise.api.MalformedDataException;
import dev.mortise.api.RedisModule;
import dev.mortise.api.Registry;
import dev.mortise.api.ValueReader;
import dev.mortise.api.ValueWriter;
import java.util.Random;
import java.util.stream.IntStream;

/** A Bloom filter: it may say yes to an item that it was never given, and never says no to one that it was. */
public final class BloomModule implements RedisModule {
    private static final int MAX_BYTES = 1 << 27;
    private static final int MAX_HASHES = 64;

    static final class Filter {
        final int hashCount;
        final byte[] bits;

        Filter(int hashCount, byte[] bits) {
            this.hashCount = hashCount;
            this.bits = bits;
        }

        static Filter sized(long capacity, double errorRate) {
            double bitsPerItem = -Math.log(errorRate) / (Math.log(2) * Math.log(2));
            double bytes = Math.ceil(capacity * bitsPerItem / Byte.SIZE);
            if (bytes > MAX_BYTES) {
                throw new CommandException("ERR the filter would be larger than " + (MAX_BYTES >> 20) + " MB");
            }
            return new Filter(Math.clamp(Math.round(bitsPerItem * Math.log(2)), 1, MAX_HASHES), new byte[(int) bytes]);
        }

        /** The bits are saved, so the hashes must be the same in every run: FNV-1a, and a generator that Java specifies. */
        IntStream positions(Bytes item) {
            long hash = 0xCBF29CE484222325L;
            for (int i = 0; i < item.length(); i++) {
                hash = (hash ^ (item.get(i) & 0xFF)) * 0x100000001B3L;
            }
            Random sequence = new Random(hash ^ hash >>> 32);
            return IntStream.range(0, hashCount).map(i -> sequence.nextInt(bits.length * Byte.SIZE));
        }

        boolean has(Bytes item) {
            return positions(item).allMatch(at -> (bits[at / Byte.SIZE] >> at % Byte.SIZE & 1) != 0);
        }

        void add(Bytes item) {
            positions(item).forEach(at -> bits[at / Byte.SIZE] |= (byte) (1 << at % Byte.SIZE));
        }
    }

    static final DataType<Filter> TYPE = DataType.of("bloomfilt", () -> Filter.sized(1000, 0.01))
            .memory(filter -> 40L + filter.bits.length)
            .copy(filter -> new Filter(filter.hashCount, filter.bits.clone()))
            .codec(0, BloomModule::save, BloomModule::load);

    @Override
    public void register(Registry registry) {
        registry.type(TYPE);
        registry.write("BLOOM.RESERVE")
                .key("key")
                .integer("capacity")
                .syntax("error-rate:double")
                .run(BloomModule::reserve);
        registry.write("BLOOM.ADD").key("key").string("item").run(BloomModule::add);
        registry.read("BLOOM.HAS").key("key").string("item").run(call -> {
            Filter filter = call.keys().read(call.args().next(), TYPE);
            call.reply().integer(filter != null && filter.has(call.args().next()));
        });
    }

    private static void reserve(Call call) {
        Bytes key = call.args().next();
        long capacity = call.args().nextAtLeast(1, "ERR the capacity must be positive");
        double errorRate = call.args().nextDouble();
        if (errorRate <= 0 || errorRate >= 1) {
            throw new CommandException("ERR the error rate must be between 0 and 1");
        }
        if (call.keys().exists(key)) {
            throw new CommandException("BUSYKEY the key exists already");
        }
        call.keys().put(key, TYPE, Filter.sized(capacity, errorRate));
        call.reply().ok();
    }

    /** Replies with whether the item is new. One that is not changes nothing, and so is not logged. */
    private static void add(Call call) {
        Bytes key = call.args().next();
        Bytes item = call.args().next();
        boolean isNew = !call.keys().readOrNew(key, TYPE).has(item);
        if (isNew) {
            call.keys().writeOrCreate(key, TYPE).add(item);
        }
        call.reply().integer(isNew);
    }

    private static void save(Filter filter, ValueWriter out) {
        out.writeUnsigned(filter.hashCount);
        out.writeBytes(Bytes.wrap(filter.bits));
    }

    private static Filter load(ValueReader in) {
        long hashCount = in.readUnsigned();
        byte[] bits = in.readBytes();
        if (hashCount < 1 || hashCount > MAX_HASHES || bits.length < 1 || bits.length > MAX_BYTES) {
            throw new MalformedDataException("its size or its number of hashes is out of range");
        }
        return new Filter((int) hashCount, bits);
    }
}
