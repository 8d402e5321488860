package dev.mortise.server;

import dev.mortise.engine.Engine;
import java.util.concurrent.atomic.AtomicBoolean;

/** {@code MEMORY PURGE}. A collection can take seconds, so it runs outside the engine's lock, after the reply. */
final class MemoryPurge {
    private final Engine engine;
    private final Runnable shrinkHeap;
    private final AtomicBoolean wanted = new AtomicBoolean();

    MemoryPurge(Engine engine, Runnable shrinkHeap) {
        this.engine = engine;
        this.shrinkHeap = shrinkHeap;
        engine.catalog()
                .builtIns()
                .command("MEMORY PURGE")
                .summary("Starts to give unused memory back to the system.")
                .run(call -> {
                    wanted.set(true);
                    call.reply().ok();
                });
    }

    /** Call it about ten times a second. The sparse pages go first, or the collection would have to keep them. */
    void tick() {
        if (wanted.get() && !engine.compact()) {
            wanted.set(false);
            shrinkHeap.run();
        }
    }
}
