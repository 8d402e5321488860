package dev.mortise.benchmarks.race;

import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What is measured on one set of fresh servers: the fills in order, then the workloads in order.
 *
 * @param mortiseOptions for Mortise alone
 * @param forMortise turns a peer's command into Mortise's, if they differ
 */
record Suite(
        String name,
        List<String> serverOptions,
        List<Fill> fills,
        List<Workload> workloads,
        List<String> mortiseOptions,
        @Nullable UnaryOperator<List<String>> forMortise) {
    static final List<String> NO_PERSISTENCE = List.of("--save", "", "--appendonly", "no");

    Suite(String name, List<String> serverOptions, List<Fill> fills, List<Workload> workloads) {
        this(name, serverOptions, fills, workloads, List.of(), null);
    }

    List<String> optionsOf(Contender contender) {
        return contender == Contender.MORTISE ? mortiseOptions : List.of();
    }

    /** Renders a generator's commands for each contender, once unless they differ. */
    Function<Contender, RequestPool> pools(
            CommandGenerator generator, Function<CommandGenerator, RequestPool> renderer) {
        UnaryOperator<List<String>> translation = forMortise;
        RequestPool ofPeers = renderer.apply(generator);
        RequestPool ofMortise = translation == null
                ? ofPeers
                : renderer.apply((n, random) -> translation.apply(generator.command(n, random)));
        return contender -> contender == Contender.MORTISE ? ofMortise : ofPeers;
    }

    /** Everything that the race can measure. */
    static List<Suite> all(Scale scale) {
        return Stream.of(
                        new StringSuites(scale).all(),
                        new SortedSetSuites(scale).all(),
                        new CollectionSuites(scale).all(),
                        List.of(ModuleSuites.suite(scale), ScriptSuite.suite(scale)),
                        MemorySuites.all(scale))
                .flatMap(List::stream)
                .toList();
    }
}
