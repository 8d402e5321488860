package dev.mortise.tests.support;

import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;

/** The servers that Mortise must agree with, where {@code bin/install-peers} puts them. */
public enum Peer {
    REDIS,
    VALKEY;

    /**
     * Returns a program such as {@code "server"} or {@code "cli"}. If it is missing the test is skipped, or fails if the
     * variable {@code CI} is set.
     */
    public Path program(String role) {
        String peers = System.getenv("MORTISE_PEERS");
        String name = name().toLowerCase(Locale.ROOT);
        Path program = Repository.ROOT
                .resolve(peers == null || peers.isEmpty() ? ".peers" : peers)
                .resolve(Path.of(name, "bin", name + "-" + role));
        String missing = program + " is missing; bin/install-peers installs it";
        if (System.getenv("CI") != null) {
            assertTrue(Files.isExecutable(program), missing);
        }
        assumeTrue(Files.isExecutable(program), missing);
        return program;
    }
}
