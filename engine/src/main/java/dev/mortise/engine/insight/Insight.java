package dev.mortise.engine.insight;

import dev.mortise.api.Registry;
import java.time.InstantSource;

/** The slow log, the latency monitor and the clients of {@code MONITOR}. Guarded by the engine's lock. */
public record Insight(SlowLog slowLog, LatencyMonitor latency, Monitors monitors) {
    public Insight(Registry registry, InstantSource clock) {
        this(new SlowLog(registry, clock), new LatencyMonitor(registry, clock), new Monitors(clock));
    }
}
