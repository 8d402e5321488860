package dev.mortise.benchmarks.race;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

/** The command line of {@code bin/race}. */
@Command(
        name = "race",
        description = "Races Mortise against Redis and Valkey, and prints the results as Markdown.",
        showDefaultValues = true,
        sortOptions = false)
public final class RaceCommand implements Callable<Integer> {
    /** Those with a method of their own. */
    private static final List<String> OTHER_SUITES = Stream.concat(
                    Stream.of(FilesRace.NAME, ReplicationRace.NAME, TailRace.NAME, CacheRace.NAME, Soak.NAME),
                    Stream.of(Sweep.Mode.values()).map(Sweep.Mode::suiteName))
            .toList();

    @Parameters(paramLabel = "SUITE", description = "The suites to run.")
    List<String> suiteNames = List.of("strings");

    @Option(names = "--rounds", paramLabel = "N", description = "Timed runs of each workload on each server.")
    int rounds = 5;

    @Option(names = "--seconds", paramLabel = "S", description = "The length of one run.")
    double seconds = 2;

    @Option(names = "--only", paramLabel = "REGEX", description = "Run only workloads whose name contains a match.")
    Pattern only = Pattern.compile(".*");

    @Option(names = "--servers", paramLabel = "NAME", split = ",", description = "The servers that take part.")
    List<Contender> contenders = List.of(Contender.values());

    @Option(
            names = "--scale",
            paramLabel = "FACTOR",
            description = "Multiplies the number of items, or the soak's twenty minutes.")
    double scale = 1;

    @Option(names = "--settle", paramLabel = "S", description = "Seconds from a fill to its memory reading.")
    double settleSeconds = 10;

    @Option(names = "--chart", paramLabel = "FILE", description = "Draws the ratios of a sweep into an SVG file.")
    @Nullable
    Path chart;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    private RaceCommand() {}

    public static void main(String[] args) {
        CommandLine commandLine = new CommandLine(new RaceCommand()).setCaseInsensitiveEnumValuesAllowed(true);
        commandLine.getCommandSpec().usageMessage().footer("%nSuites: " + knownSuites());
        System.exit(commandLine.execute(args));
    }

    @Override
    public Integer call() throws InterruptedException {
        require(rounds > 0, "--rounds must be at least 1");
        require(seconds >= 0.01, "--seconds must be at least 0.01");
        require(
                chart == null || suiteNames.stream().anyMatch(name -> name.startsWith("sweep")),
                "--chart needs a sweep");
        require(scale > 0, "--scale must be above 0");
        require(settleSeconds >= 0, "--settle must not be negative");
        List<Suite> suites = suiteNames.stream()
                .filter(name -> !OTHER_SUITES.contains(name))
                .map(this::suiteNamed)
                .toList();
        try {
            run(suites);
            return ExitCode.OK;
        } catch (RaceException | IOException e) {
            System.err.println("race: " + e.getMessage());
            return ExitCode.SOFTWARE;
        }
    }

    private void run(List<Suite> suites) throws IOException, InterruptedException {
        Machine machine = Machine.detect();
        machine.pinThisProcess();
        List<Contender> inColumnOrder = contenders.stream().distinct().sorted().toList();
        Race race = new Race(
                inColumnOrder,
                Integer.toString(machine.serverCore()),
                rounds,
                duration(seconds),
                duration(settleSeconds));
        System.out.println(machine.describe());
        System.out.println("Rounds: " + rounds + " of " + seconds + " s. Scale: " + scale + ".\n");
        for (Suite suite : suites) {
            List<Workload> workloads = suite.workloads().stream()
                    .filter(workload -> only.matcher(workload.name()).find())
                    .toList();
            if (workloads.isEmpty() && !suite.workloads().isEmpty()) {
                System.err.println(suite.name() + ": no workload matches --only, so only the fills are measured");
            }
            System.out.println(race.run(suite, workloads).render());
        }
        String bothCores = machine.serverCore() + "," + machine.loadCore();
        if (suiteNames.contains(CacheRace.NAME)) {
            System.out.println(CacheRace.run(inColumnOrder, bothCores));
        }
        if (suiteNames.contains(Soak.NAME)) {
            System.out.println(new Soak().run(bothCores, duration(1200 * scale)));
        }
        for (Sweep.Mode mode : Sweep.Mode.values()) {
            if (suiteNames.contains(mode.suiteName())) {
                SweepReport report = new Sweep(mode, race, new Scale(scale)).run(only);
                System.out.println(report.render());
                if (chart != null) {
                    Files.writeString(chart, report.chart());
                }
            }
        }
        if (suiteNames.contains(TailRace.NAME)) {
            System.out.println(new TailRace(race, new Scale(scale)).run());
        }
        if (suiteNames.contains(ReplicationRace.NAME)) {
            System.out.println(new ReplicationRace(machine, new Scale(scale)).run(inColumnOrder, rounds));
        }
        if (suiteNames.contains(FilesRace.NAME)) {
            System.out.println(new FilesRace(bothCores, new Scale(scale)).run(inColumnOrder, rounds));
        }
    }

    private Suite suiteNamed(String name) {
        return Suite.all(new Scale(scale)).stream()
                .filter(suite -> suite.name().equals(name))
                .findFirst()
                .orElseThrow(() -> usageError("Unknown suite '" + name + "'; choose from " + knownSuites()));
    }

    private static String knownSuites() {
        return Suite.all(new Scale(1)).stream()
                .map(Suite::name)
                .collect(Collectors.joining(", ", "", ", " + String.join(", ", OTHER_SUITES)));
    }

    private void require(boolean condition, String message) {
        if (!condition) {
            throw usageError(message);
        }
    }

    private static ParameterException usageError(String message) {
        return new ParameterException(new CommandLine(new RaceCommand()), message);
    }

    private static Duration duration(double seconds) {
        return Duration.ofMillis(Math.round(seconds * 1000));
    }
}
