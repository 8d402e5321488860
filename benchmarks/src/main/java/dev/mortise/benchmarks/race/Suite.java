package dev.mortise.benchmarks.race;

import java.util.List;
import java.util.stream.Stream;

/** What is measured on one set of fresh servers: the fills in order, then the workloads in order. */
record Suite(String name, List<String> serverOptions, List<Fill> fills, List<Workload> workloads) {
    static final List<String> NO_PERSISTENCE = List.of("--save", "", "--appendonly", "no");

    /** Everything that the race can measure. */
    static List<Suite> all(Scale scale) {
        return Stream.of(
                        new StringSuites(scale).all(),
                        new SortedSetSuites(scale).all(),
                        new CollectionSuites(scale).all())
                .flatMap(List::stream)
                .toList();
    }
}
