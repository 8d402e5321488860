package dev.mortise.server;

import com.sun.management.HotSpotDiagnosticMXBean;
import dev.mortise.engine.Engine;
import java.lang.management.ManagementFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * Gives the system back the memory that the data no longer needs. G1 shrinks its heap only at the end of a marking, and starts none
 * while there is room, so this asks for one when the data has shrunk or has stopped growing, and when garbage has piled up.
 */
final class HeapTrimmer {
    private static final long MIN_CHANGE_BYTES = 32 << 20;

    /** For how long the data's size must have held still. */
    private static final int SETTLING_TICKS = 20;

    private static final long MIN_GARBAGE_BYTES = 64 << 20;

    /** A marking costs CPU, so garbage asks for one this seldom at most. */
    private static final int TICKS_BETWEEN_MARKINGS = 50;

    private final Engine engine;
    private long least;
    private long most;
    private long settledSize;
    private int stillTicks;
    private long leastOverhead = Long.MAX_VALUE;
    private long ticksSinceMarking;

    HeapTrimmer(Engine engine) {
        this.engine = engine;
    }

    /** Call it about ten times a second. */
    void tick() {
        long size = engine.keyspace().ledger().heldMemory();
        least = Math.min(least, size);
        most = Math.max(most, size);
        if (Math.abs(size - settledSize) > Math.max(1 << 20, size / 100)) {
            settledSize = size;
            stillTicks = 0;
        } else if (++stillTicks >= SETTLING_TICKS && most - least > Math.max(MIN_CHANGE_BYTES, size / 4)) {
            least = most = size;
            trim();
        }
        collectGarbageIfPiledUp(size);
    }

    /** Under eviction the data's size holds still, while what it has replaced would fill the whole heap. */
    private void collectGarbageIfPiledUp(long size) {
        long overhead =
                Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory() - size;
        leastOverhead = Math.min(leastOverhead, overhead);
        if (++ticksSinceMarking >= TICKS_BETWEEN_MARKINGS
                && overhead - leastOverhead > Math.max(MIN_GARBAGE_BYTES, size / 2)) {
            trim();
            leastOverhead = Long.MAX_VALUE;
            ticksSinceMarking = 0;
        }
    }

    private static HotSpotDiagnosticMXBean vm() {
        return ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
    }

    /** Any other collection would stop every client. */
    private static boolean collectsConcurrently() {
        return vm().getVMOption("UseG1GC").getValue().equals("true")
                && vm().getVMOption("ExplicitGCInvokesConcurrent").getValue().equals("true");
    }

    /** For an operator who has asked, and so accepts a pause if the collector needs one. */
    static void trimAtAnyCost() {
        if (collectsConcurrently()) {
            trim();
        } else {
            System.gc();
        }
    }

    private static void trim() {
        if (!collectsConcurrently()) {
            return;
        }
        HotSpotDiagnosticMXBean vm = vm();
        String min = vm.getVMOption("MinHeapFreeRatio").getValue();
        String max = vm.getVMOption("MaxHeapFreeRatio").getValue();
        vm.setVMOption("MinHeapFreeRatio", "0");
        vm.setVMOption("MaxHeapFreeRatio", "0");
        System.gc();
        vm.setVMOption("MaxHeapFreeRatio", max);
        vm.setVMOption("MinHeapFreeRatio", min);
        LockSupport.parkNanos(TimeUnit.SECONDS.toNanos(1)); // G1 returns the memory in the background.
        System.gc(); // The heap grows wide again, which costs nothing until it is used.
    }
}
