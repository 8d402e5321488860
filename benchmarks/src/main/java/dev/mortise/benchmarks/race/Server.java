package dev.mortise.benchmarks.race;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A contender's process, pinned to some cores and listening on a free port. */
final class Server {
    static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

    /** Mortise's launcher may have to build it first. */
    private static final Duration LONGEST_START = Duration.ofMinutes(5);

    private static final int PING_TIMEOUT_MILLIS = 1000;
    private static final int POLL_MILLIS = 10;
    private static final int LOG_LINES_SHOWN = 15;

    private final Contender contender;
    private final InetSocketAddress address;
    private final Path directory;
    private final Path log;
    private final Process process;

    /** Starts the process, with its data and log in {@code directory}, and does not wait for it. */
    Server(Contender contender, List<String> options, String cores, Path directory) throws IOException {
        this.directory = directory;
        this.contender = contender;
        address = freeAddress();
        log = directory.resolve("server.log");
        Path data = Files.createDirectories(dataIn(directory));

        // Both taskset and the launcher end in exec, so this process is the server itself.
        List<String> command = new ArrayList<>(List.of("taskset", "-c", cores));
        command.addAll(contender.launcher());
        command.addAll(List.of("--port", Integer.toString(address.getPort()), "--dir", data.toString()));
        command.addAll(options);
        process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
    }

    Contender contender() {
        return contender;
    }

    static Path dataIn(Path directory) {
        return directory.resolve("data");
    }

    Path directory() {
        return directory;
    }

    /** Sends an inline command, and returns a text that starts with its reply. */
    String call(String command) throws IOException {
        try (Socket socket = new Socket()) {
            socket.connect(address, PING_TIMEOUT_MILLIS);
            socket.setSoTimeout((int) LONGEST_START.toMillis());
            socket.getOutputStream().write((command + "\r\nQUIT\r\n").getBytes(US_ASCII));
            return new String(socket.getInputStream().readAllBytes(), US_ASCII);
        }
    }

    /** Sends an inline command, and fails unless its reply has this text. */
    void expect(String command, String expected) throws IOException {
        String reply = call(command);
        if (!reply.contains(expected)) {
            throw failure(new RaceException(command + " replied " + reply));
        }
    }

    /** The memory of the process and of any that it has forked, with shared pages counted once. */
    long proportionalBytes() {
        return Stream.concat(Stream.of(process.toHandle()), process.children())
                .mapToLong(each -> {
                    try {
                        return ProcFiles.bytes(each.pid() + "/smaps_rollup", "Pss");
                    } catch (IOException hasEnded) {
                        return 0;
                    }
                })
                .sum();
    }

    InetSocketAddress address() {
        return address;
    }

    void awaitReady() throws InterruptedException {
        long start = System.nanoTime();
        while (!answersPing()) {
            if (!process.isAlive()) {
                throw failure(new RaceException("exited with status " + process.exitValue() + " while starting"));
            }
            if (System.nanoTime() - start > LONGEST_START.toNanos()) {
                throw failure(new RaceException("did not start in " + LONGEST_START.toMinutes() + " minutes"));
            }
            Thread.sleep(POLL_MILLIS);
        }
    }

    long residentBytes() {
        try {
            return ProcFiles.bytes(process.pid() + "/status", "VmRSS");
        } catch (IOException e) {
            throw failure(e);
        }
    }

    /** Zero for a peer. */
    Duration compilerTime() {
        try {
            return ProcFiles.cpuTime(process.pid(), " CompilerThre");
        } catch (IOException e) {
            throw failure(e);
        }
    }

    /** Names the server and quotes the end of its log, which is about to be deleted. */
    RaceException failure(Exception cause) {
        String reason = cause instanceof RaceException ? cause.getMessage() : cause.toString();
        return new RaceException(contender.title() + ": " + reason + endOfLog(), cause);
    }

    /** Kills it, since its data is of no further use, along with any child such as a build or a snapshot. */
    void stop() {
        List<ProcessHandle> children = process.descendants().toList();
        process.destroyForcibly();
        children.forEach(ProcessHandle::destroyForcibly);
        process.onExit().join();
    }

    private boolean answersPing() {
        try {
            return call("PING").startsWith("+PONG");
        } catch (IOException notYet) {
            return false;
        }
    }

    private String endOfLog() {
        try {
            List<String> lines =
                    new String(Files.readAllBytes(log), UTF_8).lines().toList();
            return lines.stream()
                    .skip(Math.max(0, lines.size() - LOG_LINES_SHOWN))
                    .map(line -> "\n  log: " + line)
                    .collect(Collectors.joining());
        } catch (IOException alreadyDeleted) {
            return "";
        }
    }

    private static InetSocketAddress freeAddress() throws IOException {
        try (ServerSocket probe = new ServerSocket()) {
            probe.bind(new InetSocketAddress(LOOPBACK, 0));
            return new InetSocketAddress(LOOPBACK, probe.getLocalPort());
        }
    }
}
