package dev.mortise.server.tools;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mortise.StartupException;
import dev.mortise.engine.Engine;
import dev.mortise.engine.keyspace.RedisObject;
import dev.mortise.persistence.SavedData;
import dev.mortise.persistence.disk.Disk;
import dev.mortise.persistence.disk.IoErrors;
import dev.mortise.persistence.disk.StorageException;
import dev.mortise.server.Server;
import dev.mortise.server.config.Configuration;
import dev.mortise.server.config.Directive;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What the tools share: a path, modules, and an engine to load into. */
public abstract class Tool implements Callable<Integer> {
    static final int FAILED = 1;

    final Disk disk = Disk.system();
    final PrintWriter out = new PrintWriter(new FileOutputStream(FileDescriptor.out), false, UTF_8);

    @Parameters(index = "0", paramLabel = "PATH", description = "A dump, a log, or a directory that holds them.")
    Path path = Path.of("");

    @Option(names = "--loadmodule", paramLabel = "FILE", description = "A .java file or a jar with types and commands.")
    List<String> modules = new ArrayList<>();

    @Option(names = "--set", paramLabel = "NAME=VALUE", description = "A setting of the server, such as databases=32.")
    Map<String, String> settings = new LinkedHashMap<>();

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Shows this help.")
    boolean help;

    Tool() {}

    public static @Nullable Callable<Integer> named(String name) {
        return switch (name) {
            case "check" -> new Check();
            case "inspect" -> new Inspect();
            case "convert" -> new Convert();
            case "new" -> new NewProject();
            default -> null;
        };
    }

    /** Returns the exit status. */
    abstract int run(List<SavedData> found) throws IOException;

    @Override
    public final Integer call() {
        try {
            return run(SavedData.at(disk, path));
        } catch (StartupException | StorageException e) {
            return fail(String.valueOf(e.getMessage()));
        } catch (IOException | UncheckedIOException e) {
            return fail(IoErrors.describe(e));
        } finally {
            out.flush();
        }
    }

    final int fail(String problem) {
        tell(problem);
        return FAILED;
    }

    final void tell(String message) {
        out.flush();
        System.err.println("mortise: " + message);
    }

    /** An engine with the modules, in which nothing expires. */
    final Engine newEngine() {
        List<Directive> directives = new ArrayList<>();
        modules.forEach(file -> directives.add(new Directive("loadmodule", List.of(file), "on the command line")));
        settings.forEach((name, value) -> directives.add(new Directive(name, List.of(value), "on the command line")));
        return Server.offline(new Configuration(directives));
    }

    /** Loads what a server would start from. */
    final Engine loadFirst(List<SavedData> found) throws IOException {
        SavedData first = found.get(0);
        if (found.size() > 1 && (first.isDump() || !found.get(1).isDump())) {
            throw new StorageException(
                    "name one of " + found.stream().map(SavedData::path).toList());
        }
        Engine engine = newEngine();
        SavedData.Damage damage = first.loadInto(engine);
        if (damage != null && !damage.unfinishedWrite()) {
            throw new StorageException(damage.description());
        }
        if (damage != null) {
            tell(damage.description() + ", which is left out");
        }
        return engine;
    }

    static void forEachKey(Engine engine, ObjIntConsumer<RedisObject> visitor) {
        IntStream.range(0, engine.keyspace().databaseCount())
                .forEach(number -> engine.keyspace()
                        .database(number)
                        .scan(0, Integer.MAX_VALUE, object -> visitor.accept(object, number)));
    }

    static String count(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }
}
