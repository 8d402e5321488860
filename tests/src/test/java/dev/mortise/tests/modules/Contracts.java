package dev.mortise.tests.modules;

import static org.junit.jupiter.api.Assertions.assertNotEquals;

import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.testkit.engine.EngineTestKit;
import org.junit.platform.testkit.engine.Events;

/** Runs a contract inside a test. */
public final class Contracts {
    private Contracts() {}

    /** Returns the message of each test that failed, by its method's name. */
    public static Map<String, String> failures(DiscoverySelector tests, Path samples) {
        System.setProperty("mortise.samples", samples.toString());
        try {
            Events events = EngineTestKit.engine("junit-jupiter")
                    .selectors(tests)
                    .execute()
                    .testEvents();
            assertNotEquals(0, events.finished().count());
            return events.failed().stream()
                    .collect(Collectors.toMap(
                            event -> event.getTestDescriptor().getDisplayName(),
                            event -> event.getRequiredPayload(TestExecutionResult.class)
                                    .getThrowable()
                                    .orElseThrow()
                                    .toString()));
        } finally {
            System.clearProperty("mortise.samples");
        }
    }
}
