package dev.mortise.engine;

import dev.mortise.api.Registry;
import dev.mortise.api.Setting;
import dev.mortise.engine.keyspace.EngineLock;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/** Reports the stack of whatever keeps the engine's lock for long, as a handler in an endless loop does. It never takes that lock. */
final class Watchdog {
    private final EngineLock lock;
    private final Supplier<Integer> thresholdMillis;
    private long hold = -1;
    private long since;
    private boolean reported;

    Watchdog(EngineLock lock, Registry registry) {
        this.lock = lock;
        thresholdMillis = registry.setting(Setting.integer("busy-reply-threshold", 5000, 0, Integer.MAX_VALUE)
                .alias("lua-time-limit"));
    }

    long thresholdNanos() {
        return TimeUnit.MILLISECONDS.toNanos(thresholdMillis.get());
    }

    void check() {
        Thread holder = lock.holder();
        if (holder == null || lock.holdCount() != hold) {
            hold = lock.holdCount();
            since = System.nanoTime();
            reported = false;
            return;
        }
        long millis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - since);
        if (!reported && thresholdMillis.get() > 0 && millis >= thresholdMillis.get()) {
            reported = true;
            LoggerFactory.getLogger(Watchdog.class)
                    .warn(
                            "All clients have been waiting for {} ms, while the thread {} runs:{}",
                            millis,
                            holder.getName(),
                            Stream.of(holder.getStackTrace())
                                    .map(frame -> "\n\tat " + frame)
                                    .collect(Collectors.joining()));
        }
    }
}
