package dev.mortise.server.tools;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.mortise.api.Bytes;
import dev.mortise.persistence.disk.Disk;
import dev.mortise.persistence.disk.IoErrors;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code mortise new}. */
@Command(name = "mortise new", description = "Writes a Maven project with a type and its contract test.")
final class NewProject implements Callable<Integer> {
    private static final Pattern NAME = Pattern.compile("(?!(redis|mortise)$)[a-z][a-z0-9]*(-[a-z0-9]+)*");
    private static final int MAX_NAME_LENGTH = 40;
    private static final int TYPE_NAME_LENGTH = 9;

    /** Each template, and where it goes. */
    private static final Map<String, String> FILES = Map.of(
            "pom.xml", "pom.xml",
            "gitignore", ".gitignore",
            "Module.txt", "src/main/java/com/example/__Name__Module.java",
            "services.txt", "src/main/resources/META-INF/services/dev.mortise.api.RedisModule",
            "Test.txt", "src/test/java/com/example/__Name__Test.java");

    @Parameters(
            paramLabel = "NAME",
            description = "The directory to create, such as tally or rate-limit. Its last part names the type.")
    Path directory = Path.of("");

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Shows this help.")
    boolean help;

    @Override
    public Integer call() {
        String name = String.valueOf(directory.getFileName()).toLowerCase(Locale.ROOT);
        if (name.length() > MAX_NAME_LENGTH || !NAME.matcher(name).matches()) {
            return fail(Bytes.of(name).quoted() + " cannot name a type. Start with a letter, and use up to "
                    + MAX_NAME_LENGTH + " letters, digits and hyphens; not redis or mortise");
        }
        try {
            if (Files.exists(directory) && !Disk.system().list(directory).isEmpty()) {
                return fail(directory + " exists already, and is not empty");
            }
            for (Map.Entry<String, String> file : FILES.entrySet()) {
                write(file.getKey(), directory.resolve(fillIn(file.getValue(), name)), name);
            }
        } catch (IOException e) {
            return fail("cannot write the project: " + IoErrors.describe(e));
        }
        System.out.println(fillIn("""
                Wrote %s. Its build needs Mortise's artifacts, which `mvn install -Dquick -DskipTests` in Mortise's own directory
                installs. Then, in the new directory:

                  mvn package                              # tests the type, and builds its jar
                  mortise --loadmodule target/__name__.jar --enable-module-command local
                  redis-cli __NAME__.ADD key item""", name).formatted(directory));
        return 0;
    }

    private static void write(String template, Path file, String name) throws IOException {
        try (InputStream text = requireNonNull(NewProject.class.getResourceAsStream("project/" + template))) {
            Files.createDirectories(requireNonNull(file.getParent()));
            Files.writeString(file, fillIn(new String(text.readAllBytes(), UTF_8), name));
        }
    }

    private static String fillIn(String template, String name) {
        return template.replace("__name__", name)
                .replace(
                        "__Name__",
                        Pattern.compile("(?:^|-)(.)")
                                .matcher(name)
                                .replaceAll(part -> part.group(1).toUpperCase(Locale.ROOT)))
                .replace("__NAME__", name.replace("-", "").toUpperCase(Locale.ROOT))
                .replace("__type__", (name + "-type----").substring(0, TYPE_NAME_LENGTH));
    }

    private static int fail(String problem) {
        System.err.println("mortise: " + problem);
        return Tool.FAILED;
    }
}
