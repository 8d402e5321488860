package dev.mortise.tests.support;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;

/** Compiles sources against the class path of the tests. */
public final class Javac {
    private Javac() {}

    /** Returns the directory of the classes. */
    public static Path compile(Sandbox sandbox, Path... sources) {
        Path classes = sandbox.directory();
        StringWriter messages = new StringWriter();
        PrintWriter out = new PrintWriter(messages);
        String[] arguments = Stream.concat(
                        Stream.of("-proc:none", "-d", classes.toString()),
                        Stream.of(sources).map(Path::toString))
                .toArray(String[]::new);
        assertEquals(0, ToolProvider.findFirst("javac").orElseThrow().run(out, out, arguments), messages::toString);
        return classes;
    }

    public static Class<?> load(Sandbox sandbox, Path classes, String name) throws ClassNotFoundException {
        URL[] path = {Io.call(classes.toUri()::toURL)};
        return sandbox.own(new URLClassLoader(path)).loadClass(name);
    }
}
