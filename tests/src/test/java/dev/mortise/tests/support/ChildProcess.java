package dev.mortise.tests.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** A program that a test started, with its output in a file. Signals go to its own process id only. */
public final class ChildProcess implements AutoCloseable {
    private static final String READY = "Ready to accept connections";

    private final Process process;
    private final Path output;

    ChildProcess(ProcessBuilder builder, Path output) {
        this.output = output;
        builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
        // These servers end before the optimizing compiler would repay its work.
        builder.environment().putIfAbsent("MORTISE_JAVA_OPTIONS", "-XX:TieredStopAtLevel=1");
        process = Io.call(builder.redirectErrorStream(true).redirectOutput(output.toFile())::start);
    }

    /** Standard output and standard error so far. */
    public String output() {
        return new String(Io.call(() -> Files.readAllBytes(output)), UTF_8);
    }

    /** Writes to standard input, and closes it. */
    public ChildProcess input(byte[] bytes) {
        Io.run(() -> {
            try (OutputStream in = process.getOutputStream()) {
                in.write(bytes);
            }
        });
        return this;
    }

    /** Waits until a server says that it is ready, or exits. Unlike a trial connection, this cannot reach a stranger. */
    public boolean becomesReady() {
        Await.until(() -> "the server is ready:\n" + output(), () -> !process.isAlive() || output().contains(READY));
        return output().contains(READY);
    }

    /** Returns the exit status. */
    public int awaitExit() {
        Await.until(() -> "the process exits:\n" + output(), () -> !process.isAlive());
        return process.exitValue();
    }

    /** Sends SIGTERM, and returns the exit status. */
    public int terminate() {
        process.destroy();
        return awaitExit();
    }

    /** Sends SIGKILL, and waits for the end. */
    public void kill() {
        process.destroyForcibly().onExit().join();
    }

    @Override
    public void close() {
        kill();
    }
}
