package dev.mortise.tests.manual;

import dev.mortise.tests.support.Javac;
import dev.mortise.tests.support.Sandbox;
import java.nio.file.Path;

/** Compiles Java from the manual, with the imports that a page leaves out. */
final class Snippet {
    private static final String IMPORTS = """
            import static org.junit.jupiter.api.Assertions.*;
            import dev.mortise.*;
            import dev.mortise.api.*;
            import dev.mortise.examples.*;
            import dev.mortise.kryo.*;
            import dev.mortise.testkit.*;
            import dev.mortise.types.zset.*;
            import java.nio.file.Path;
            import java.time.Duration;
            import java.util.*;
            import java.util.function.*;
            import org.junit.jupiter.api.Test;
            import redis.clients.jedis.RedisSentinelClient;
            """;

    private Snippet() {}

    static Class<?> compile(Sandbox sandbox, String name, String source) throws ClassNotFoundException {
        Path file = sandbox.file(name + ".java", IMPORTS + source);
        return Javac.load(sandbox, Javac.compile(sandbox, file), name);
    }

    /** Runs statements, which must end in a {@code return}, with one variable such as {@code "Mortise db"}. */
    static Object run(Sandbox sandbox, String variable, Object value, String statements)
            throws ReflectiveOperationException {
        String source = "public class Example { public static Object run(%s) throws Exception {\n%s}}"
                .formatted(variable, statements);
        return compile(sandbox, "Example", source)
                .getMethod("run", value.getClass())
                .invoke(null, value);
    }

    /** Makes an object of the given interface, whose class has these members. */
    static <T> T implement(Sandbox sandbox, Class<T> type, String members) throws ReflectiveOperationException {
        String source = "public class Example implements " + type.getCanonicalName() + " {\n" + members + "}";
        return type.cast(compile(sandbox, "Example", source).getConstructor().newInstance());
    }
}
