package dev.mortise.server;

import dev.mortise.StartupException;
import dev.mortise.api.CommandException;
import dev.mortise.persistence.Persistence;
import dev.mortise.server.config.Configuration;
import dev.mortise.server.config.DirectiveParser;
import dev.mortise.server.tools.Tool;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The command line. */
@Command(
        name = "mortise",
        customSynopsis = {
            "mortise [CONFIG-FILE] [--NAME VALUE...]...",
            "       mortise check|inspect|convert PATH [OPTION]...",
            "       mortise new NAME"
        },
        description = "A Redis-compatible server in which every data type is a plug-in.",
        footer = """

            Options have Redis's names, and win over the config file. The main ones:
              --loadmodule FILE   A .java file or a jar with types and commands
              --port NUMBER       Default: 6379
              --bind ADDRESS...   Default: 127.0.0.1 -::1
              --dir DIRECTORY     Where the data is kept. Default: the working directory
              --appendonly yes|no Whether writes are logged. Default: yes
              --save "SECONDS CHANGES ..."
                                  When to write dump.rdb; "" for never
              -h, --help          Shows this help
              -v, --version       Shows the version
            docs/configuration.md lists them all. Each tool has its own --help.""")
public final class Main {
    private static final Duration STOP_RETRY_DELAY = Duration.ofSeconds(5);

    private Main() {}

    public static void main(String[] args) throws InterruptedException {
        System.exit(run(args));
    }

    static int run(String... args) throws InterruptedException {
        Callable<Integer> tool = args.length == 0 ? null : Tool.named(args[0]);
        configureLogging(tool == null ? "System.out" : "System.err");
        if (tool != null) {
            return new CommandLine(tool).setExpandAtFiles(false).execute(Arrays.copyOfRange(args, 1, args.length));
        }
        // The server's options are Redis's directives, which a module can add to, so picocli cannot parse them.
        List<String> words = List.of(args);
        // Anywhere but in front, a word with one hyphen may be a value.
        if (words.indexOf("-h") == 0 || words.contains("--help")) {
            CommandLine.usage(new Main(), System.out);
            return 0;
        }
        if (words.indexOf("-v") == 0 || words.contains("--version")) {
            System.out.println("Mortise " + ServerInfo.VERSION);
            return 0;
        }
        return serve(words);
    }

    private static int serve(List<String> arguments) throws InterruptedException {
        Server server;
        try {
            Configuration configuration = DirectiveParser.parse(arguments);
            ProcessServices.directLog(configuration);
            server = Server.standalone(configuration, ProcessServices::new);
        } catch (StartupException e) {
            System.err.println("mortise: " + e.getMessage());
            return 1;
        }
        Runtime.getRuntime().addShutdownHook(new Thread(() -> stopCleanly(server), "mortise-shutdown"));
        server.serve();
        server.awaitClose();
        return 0;
    }

    private static void configureLogging(String stream) {
        Map.of("logFile", stream, "showThreadName", "false", "showLogName", "false")
                .forEach((name, value) -> System.getProperties().putIfAbsent("org.slf4j.simpleLogger." + name, value));
    }

    /** The JVM ends when this returns. So if the data cannot be saved, it holds on, and the server goes on serving. */
    private static void stopCleanly(Server server) {
        Logger log = LoggerFactory.getLogger(Main.class);
        try {
            do {
                try {
                    server.stop(Persistence.FinalSave.IF_CONFIGURED, false, true);
                } catch (CommandException e) {
                    log.error("Not stopping before the data is on disk, unless by SHUTDOWN FORCE: {}", e.getMessage());
                }
            } while (!server.awaitClose(STOP_RETRY_DELAY));
        } catch (InterruptedException e) {
            return;
        }
        log.info("Stopped");
        Runtime.getRuntime().halt(0); // After a signal the status would otherwise say that the process was killed.
    }
}
