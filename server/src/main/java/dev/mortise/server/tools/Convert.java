package dev.mortise.server.tools;

import dev.mortise.api.Bytes;
import dev.mortise.api.spi.Opaque;
import dev.mortise.api.spi.ValueKind;
import dev.mortise.engine.Engine;
import dev.mortise.persistence.SavedData;
import dev.mortise.rdb.RdbTarget;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code mortise convert}. */
@Command(name = "mortise convert", description = "Writes a dump that a release of Redis or Valkey can load.")
final class Convert extends Tool {
    private static final int MAX_KEYS_NAMED = 10;

    @Parameters(index = "1", paramLabel = "OUTPUT", description = "The dump to create.")
    Path output = Path.of("");

    @Option(
            names = "--to",
            required = true,
            paramLabel = "RELEASE",
            description = "Such as redis-6.2, redis-8.8 or valkey-9.1.")
    String release = "";

    @Override
    int run(List<SavedData> found) throws IOException {
        RdbTarget target;
        try {
            target = RdbTarget.ofRelease(release);
        } catch (IllegalArgumentException e) {
            return fail("--to: " + e.getMessage());
        }
        if (disk.isPresent(output)) {
            return fail(output.toAbsolutePath() + " exists already");
        }
        Engine engine = loadFirst(found);
        engine.expireAllKeys();
        Map<ValueKind, Group> groups = groupKeys(engine);
        List<String> obstacles = obstacles(engine, groups, target);
        if (!obstacles.isEmpty()) {
            return fail(release + " cannot hold " + String.join(", nor ", obstacles) + ". Nothing was written");
        }
        SavedData.writeDump(engine, disk, output, target);
        groups.forEach((kind, group) -> {
            if (target.needsOlderLayout(kind)) {
                tell(release + " has an older layout of the type '" + kind.type()
                        + "', without the counters and times that later releases added: " + group);
            } else if (kind.type().typeBytes().isEmpty()) {
                tell(release + " needs "
                        + (kind.type() == Opaque.TYPE
                                ? "the modules that saved "
                                : "a module with the type '" + kind.type() + "' for ")
                        + group);
            }
        });
        out.println(output + " holds " + count(engine.keyspace().keyCount(), "key") + " for " + release);
        return 0;
    }

    private static List<String> obstacles(Engine engine, Map<ValueKind, Group> groups, RdbTarget target) {
        List<String> obstacles = new ArrayList<>();
        groups.forEach((kind, group) -> {
            if (!target.holds(kind)) {
                obstacles.add("a " + kind + " (" + group + ")");
            }
        });
        if (!target.holdsLibraries()) {
            engine.functions()
                    .all()
                    .forEach(library -> obstacles.add(
                            "the function library " + library.name().quoted()));
        }
        return obstacles;
    }

    private static Map<ValueKind, Group> groupKeys(Engine engine) {
        Map<ValueKind, Group> groups = new LinkedHashMap<>();
        forEachKey(
                engine,
                (object, number) -> groups.computeIfAbsent(
                                new ValueKind(engine.keyspace().types().typeOf(object), object.needsLaterLayout()),
                                absent -> new Group())
                        .add(object.key()));
        return groups;
    }

    /** Counts keys, and names the first few. */
    private static final class Group {
        private final List<String> named = new ArrayList<>();
        private long size;

        void add(Bytes key) {
            if (size++ < MAX_KEYS_NAMED) {
                named.add(key.quoted());
            }
        }

        @Override
        public String toString() {
            return String.join(", ", named) + (size > named.size() ? " and " + (size - named.size()) + " more" : "");
        }
    }
}
