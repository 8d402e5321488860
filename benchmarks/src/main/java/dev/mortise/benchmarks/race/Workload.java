package dev.mortise.benchmarks.race;

import java.util.OptionalDouble;

/**
 * Commands that are repeated for a time.
 *
 * @param target the ratio of Mortise's rate to the faster peer's that the project aims for
 */
record Workload(String name, int connections, int pipeline, CommandGenerator generator, OptionalDouble target) {
    Workload(String name, int connections, int pipeline, CommandGenerator generator) {
        this(name, connections, pipeline, generator, OptionalDouble.empty());
    }

    Workload with(CommandGenerator other) {
        return new Workload(name, connections, pipeline, other, target);
    }

    Workload withTarget(double ratio) {
        return new Workload(name, connections, pipeline, generator, OptionalDouble.of(ratio));
    }
}
