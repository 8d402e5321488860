package dev.mortise.tests.support;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mortise.tests.support.Manual.Block;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** Types the manual's command lines into a shell, in a directory of its own and with a free port in place of 6379. */
public final class Terminal {
    private static final Pattern COMMAND = Pattern.compile("(?m)^\\$ (.*)\\n((?:(?!\\$ ).*\\n)*)|^.+");

    /** A command line. What it prints is null unless the manual shows it, after a {@code $} prompt. */
    public record Command(String line, String shown) {}

    private final Sandbox sandbox;
    private final int port = Sandbox.freePort();
    private Path directory;

    public Terminal(Sandbox sandbox) {
        this.sandbox = sandbox;
        directory = sandbox.directory();
        Io.run(() -> Files.createSymbolicLink(directory.resolve("examples"), Repository.ROOT.resolve("examples")));
    }

    public static List<Command> commands(Block block) {
        return COMMAND.matcher(block.text())
                .results()
                .map(match -> new Command(match.group(1) == null ? match.group() : match.group(1), match.group(2)))
                .toList();
    }

    public Path directory() {
        return directory;
    }

    public int port() {
        return port;
    }

    /** Starts Mortise, and waits until it serves. */
    public void serve(String line) {
        ChildProcess server = start(line.strip() + " --port " + port);
        assertTrue(server.becomesReady(), server::output);
    }

    /** Runs each command, and holds it to what is shown. */
    public void follow(Block block) {
        commands(block).forEach(this::follow);
    }

    public void follow(Command command) {
        if (command.line().startsWith("cd ")) {
            directory = directory.resolve(command.line().substring("cd ".length()));
            return;
        }
        String output = run(command.line());
        if (command.shown() != null) {
            assertEquals(command.shown(), output, command.line());
        }
    }

    /** Returns the output of a command that must succeed. */
    public String run(String line) {
        ChildProcess process = start(line);
        assertEquals(0, process.awaitExit(), () -> line + "\n" + process.output());
        return process.output();
    }

    private ChildProcess start(String line) {
        String name = line.substring(0, (line + " ").indexOf(' '));
        // With exec the process that the sandbox ends is the program, not its shell.
        String program = switch (name) {
            case "redis-cli" -> "'" + Peer.REDIS.program("cli") + "' -e --no-raw -p " + port;
            case "mortise", "bin/mortise" -> "'" + Repository.LAUNCHER + "'";
            case "bin/example" -> "'" + Repository.ROOT.resolve(name) + "'";
            case "mkdir" -> name;
            default -> throw new AssertionError("no test knows how to run: " + line);
        };
        return sandbox.run("sh", "-c", "cd \"$0\" && exec " + program + line.substring(name.length()), directory);
    }
}
