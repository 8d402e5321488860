package dev.mortise.benchmarks.race;

import static dev.mortise.benchmarks.race.Contender.MORTISE;
import static dev.mortise.benchmarks.race.Contender.REDIS;
import static dev.mortise.benchmarks.race.Contender.VALKEY;
import static dev.mortise.benchmarks.race.MeasurementTest.round;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import org.junit.jupiter.api.Test;

class ReportTest {
    private static final Map<Contender, Measurement> SPEEDS =
            Map.of(MORTISE, round(5000, 1_000_000), REDIS, round(1000, 2_000_000), VALKEY, round(2000, 3_000_000));

    @Test
    void speedIsComparedWithTheFasterPeer() {
        Report report = new Report("suite", List.of(MORTISE, REDIS, VALKEY));
        report.addSpeed("GET", OptionalDouble.of(2), SPEEDS);
        assertHasRow("| GET | 5,000 | 1,000 | 2,000 | 2.50x | 2.0x | 1.0 / 1.0 | 2.0 / 2.0 | 3.0 / 3.0 |", report);
    }

    @Test
    void ratioNeedsMortiseAndAPeer() {
        Report alone = new Report("suite", List.of(MORTISE));
        alone.addSpeed("GET", OptionalDouble.of(2), SPEEDS);
        assertHasRow("| GET | 5,000 | 1.0 / 1.0 |", alone);

        Report peers = new Report("suite", List.of(REDIS, VALKEY));
        peers.addSpeed("GET", OptionalDouble.of(2), SPEEDS);
        assertHasRow("| GET | 1,000 | 2,000 | 2.0 / 2.0 | 3.0 / 3.0 |", peers);
    }

    @Test
    void laterFillIsChargedOnlyItsGrowth() {
        Report report = new Report("suite", List.of(MORTISE, REDIS, VALKEY));
        report.addMemory("first", 10, Map.of(MORTISE, 400L, REDIS, 800L, VALKEY, 900L));
        report.addMemory("second", 2, Map.of(MORTISE, 500L, REDIS, 1200L, VALKEY, 1300L));
        assertHasRow("| first | 10 | 40.0 | 80.0 | 90.0 | 0.50x |", report);
        assertHasRow("| second (growth) | 2 | 50.0 | 200.0 | 200.0 | 0.25x |", report);
    }

    private static void assertHasRow(String row, Report report) {
        String markdown = report.render();
        assertTrue(markdown.replaceAll(" +", " ").lines().anyMatch(row::equals), markdown);
    }
}
