package dev.mortise.testkit;

import dev.mortise.api.Bytes;
import dev.mortise.api.spi.TypedValue;
import dev.mortise.engine.Engine;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Holds a type's estimate against the heap that loaded copies of a value really take. */
final class MemoryCheck {
    private static final int FACTOR = 3;
    private static final int SLACK_BYTES = 256;

    /** Far more than other threads allocate and keep meanwhile. */
    private static final long SAMPLE_BYTES = 8 << 20;

    private MemoryCheck() {}

    static void run(Trial trial, Script script) {
        trial.run(script);
        for (String key : trial.presentKeys()) {
            TypedValue<?> live = trial.objectAt(key);
            if (live != null) {
                check(trial.server.engine(), live);
                return;
            }
        }
    }

    private static void check(Engine engine, TypedValue<?> live) {
        Bytes payload = Bytes.wrap(engine.dumper().dump(live));
        Supplier<TypedValue<?>> loader = () -> {
            TypedValue<?> loaded = engine.dumper().restore(payload);
            engine.lock().run(() -> engine.keyspace().encode(loaded)); // It takes the form that a key would give it.
            return loaded;
        };
        List<TypedValue<?>> copies = new ArrayList<>();
        long before = usedHeap();
        long taken = 0;
        for (int wanted = 16; taken < SAMPLE_BYTES && wanted <= 1 << 16; wanted *= 8) {
            while (copies.size() < wanted) {
                copies.add(loader.get());
            }
            taken = usedHeap() - before;
        }
        long measured = taken / copies.size();
        long estimate = copies.getFirst().memory();
        copies.forEach(TypedValue::free);
        if (!isNear(estimate, measured, FACTOR)) {
            throw new AssertionError("The type estimates " + estimate + " bytes for a value that takes about "
                    + measured + ". Correct memory(...).");
        }
        // A live value may have spare room.
        if (!isNear(live.memory(), estimate, FACTOR * FACTOR)) {
            throw new AssertionError("The type estimates " + live.memory() + " bytes for a value, and " + estimate
                    + " once it is loaded. Does every change keep the count?");
        }
    }

    private static boolean isNear(long first, long second, int factor) {
        return first <= factor * second + SLACK_BYTES && second <= factor * first + SLACK_BYTES;
    }

    /** By the collector's own record, which leaves out what threads have claimed since. */
    private static long usedHeap() {
        System.gc();
        return ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> pool.getType() == MemoryType.HEAP && pool.getCollectionUsage() != null)
                .mapToLong(pool -> pool.getCollectionUsage().getUsed())
                .sum();
    }
}
