package dev.mortise.server.modules;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mortise.StartupException;
import dev.mortise.api.RedisModule;
import dev.mortise.structures.HashIndex;
import dev.mortise.types.BuiltInTypes;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringWriter;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;

/** Compiles one source file in memory, against the class path that Mortise runs with. */
final class SourceCompiler {
    private SourceCompiler() {}

    /** Returns the file's classes, in a class loader of their own. */
    static List<Class<?>> compile(Path file, ClassLoader parent) throws IOException, ClassNotFoundException {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        if (compiler == null) {
            throw new StartupException(
                    "compiling " + file + " needs a JDK, and this Java has no compiler. Load a jar instead");
        }
        Map<String, ByteArrayOutputStream> classFiles = new LinkedHashMap<>();
        StringWriter messages = new StringWriter();
        List<String> options = List.of("-g", "-proc:none", "-implicit:none", "-classpath", classPath());
        try (JavaFileManager files = inMemory(compiler.getStandardFileManager(null, null, UTF_8), classFiles)) {
            if (!compiler.getTask(messages, files, null, options, null, List.of(source(file)))
                    .call()) {
                throw new StartupException("the module " + file + " does not compile:\n"
                        + messages.toString().strip());
            }
        }
        ClassLoader loader = new ClassLoader(file.toString(), parent) {
            // The file wins over a compiled copy of it on the class path.
            @Override
            protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                ByteArrayOutputStream bytes = classFiles.get(name);
                if (bytes == null) {
                    return super.loadClass(name, resolve);
                }
                Class<?> loaded = findLoadedClass(name);
                return loaded != null ? loaded : defineClass(name, bytes.toByteArray(), 0, bytes.size());
            }
        };
        List<Class<?>> classes = new ArrayList<>();
        for (String name : classFiles.keySet()) {
            classes.add(loader.loadClass(name));
        }
        return classes;
    }

    /** A build tool or a container may load Mortise from outside the JVM's own class path. */
    private static String classPath() {
        Stream<String> ours = Stream.of(RedisModule.class, HashIndex.class, BuiltInTypes.class)
                .map(type ->
                        type.getProtectionDomain().getCodeSource().getLocation().toString())
                .filter(url -> url.startsWith("file:"))
                .map(url -> Path.of(URI.create(url)).toString());
        return Stream.concat(ours, Stream.of(System.getProperty("java.class.path")))
                .collect(Collectors.joining(File.pathSeparator));
    }

    private static JavaFileObject source(Path file) throws IOException {
        // The compiler rejects the byte order mark that some editors write.
        String text = new String(Files.readAllBytes(file), UTF_8).replaceFirst("^\uFEFF", "");
        return new SimpleJavaFileObject(file.toUri(), JavaFileObject.Kind.SOURCE) {
            @Override
            public CharSequence getCharContent(boolean ignoreEncodingErrors) {
                return text;
            }

            @Override
            public boolean isNameCompatible(String simpleName, Kind kind) {
                return !simpleName.endsWith("-info");
            }
        };
    }

    private static JavaFileManager inMemory(JavaFileManager standard, Map<String, ByteArrayOutputStream> classFiles) {
        return new ForwardingJavaFileManager<>(standard) {
            @Override
            public JavaFileObject getJavaFileForOutput(
                    Location location, String name, JavaFileObject.Kind kind, FileObject sibling) {
                return new SimpleJavaFileObject(URI.create("memory:/class"), kind) {
                    @Override
                    public OutputStream openOutputStream() {
                        return classFiles.computeIfAbsent(name, key -> new ByteArrayOutputStream());
                    }
                };
            }
        };
    }
}
