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

/** A contender's process, pinned to a core and listening on a free port. */
final class Server {
    static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

    /** Mortise's launcher may have to build it first. */
    private static final Duration LONGEST_START = Duration.ofMinutes(5);

    private static final int PING_TIMEOUT_MILLIS = 1000;
    private static final int POLL_MILLIS = 50;
    private static final int LOG_LINES_SHOWN = 15;
    private static final String PONG = "+PONG\r\n";

    private final Contender contender;
    private final InetSocketAddress address;
    private final Path log;
    private final Process process;

    /** Starts the process, with its data and log in {@code directory}, and does not wait for it. */
    Server(Contender contender, List<String> options, int core, Path directory) throws IOException {
        this.contender = contender;
        address = freeAddress();
        log = directory.resolve("server.log");
        Path data = Files.createDirectory(directory.resolve("data"));

        // Both taskset and the launcher end in exec, so this process is the server itself.
        List<String> command = new ArrayList<>(List.of("taskset", "-c", Integer.toString(core)));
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
            String size = ProcFiles.field(process.pid() + "/status", "VmRSS")
                    .orElseThrow(() -> new IOException("the process has ended"));
            return Long.parseLong(size.replace(" kB", "")) * 1024;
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
        try (Socket socket = new Socket()) {
            socket.connect(address, PING_TIMEOUT_MILLIS);
            socket.setSoTimeout(PING_TIMEOUT_MILLIS);
            socket.getOutputStream().write("*1\r\n$4\r\nPING\r\n".getBytes(US_ASCII));
            return PONG.equals(new String(socket.getInputStream().readNBytes(PONG.length()), US_ASCII));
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
