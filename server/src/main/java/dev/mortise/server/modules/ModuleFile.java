package dev.mortise.server.modules;

import dev.mortise.StartupException;
import dev.mortise.api.RedisModule;
import java.io.IOException;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Enumeration;
import java.util.List;
import java.util.Locale;
import java.util.ServiceLoader;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;

/** A jar or a Java source file. Each time that it is opened, its classes get a loader of their own. */
public record ModuleFile(Path file, List<String> arguments) implements ModuleSource {
    private static final ClassLoader PARENT = ModuleFile.class.getClassLoader();

    @Override
    public String path() {
        return file.toString();
    }

    @Override
    public String label() {
        return path();
    }

    @Override
    public Opened open() throws IOException, ReflectiveOperationException {
        if (!Files.isRegularFile(file)) {
            throw new StartupException("the module file " + file.toAbsolutePath()
                    + (Files.exists(file) ? " is not a file" : " does not exist"));
        }
        String name = path().toLowerCase(Locale.ROOT);
        if (name.endsWith(".java")) {
            return new Opened(fromSource(), () -> {});
        }
        if (name.endsWith(".jar")) {
            return fromJar();
        }
        throw new StartupException("the module file " + file + " must be a .java file or a .jar");
    }

    private List<RedisModule> fromSource() throws IOException, ReflectiveOperationException {
        List<RedisModule> modules = new ArrayList<>();
        for (Class<?> type : SourceCompiler.compile(file, PARENT)) {
            int modifiers = type.getModifiers();
            if (RedisModule.class.isAssignableFrom(type)
                    && Modifier.isPublic(modifiers)
                    && !Modifier.isAbstract(modifiers)) {
                modules.add(type.asSubclass(RedisModule.class).getConstructor().newInstance());
            }
        }
        if (modules.isEmpty()) {
            throw new StartupException(file + " has no public class that implements " + RedisModule.class.getName());
        }
        return modules;
    }

    private Opened fromJar() throws IOException {
        URLClassLoader loader = new URLClassLoader(new URL[] {file.toUri().toURL()}, PARENT) {
            // Keeps the modules that are on the host's class path from being found as well.
            @Override
            public Enumeration<URL> getResources(String name) throws IOException {
                return name.endsWith("/" + RedisModule.class.getName())
                        ? findResources(name)
                        : super.getResources(name);
            }
        };
        try {
            loadEveryClass(loader);
            List<RedisModule> modules = ServiceLoader.load(RedisModule.class, loader).stream()
                    .map(ServiceLoader.Provider::get)
                    .toList();
            if (modules.isEmpty()) {
                throw new StartupException(
                        file + " names no module in META-INF/services/" + RedisModule.class.getName());
            }
            return new Opened(modules, loader);
        } catch (IOException | RuntimeException | Error e) {
            loader.close();
            throw e;
        }
    }

    /** The next build overwrites the jar, while this version may still need a class for the first time. */
    private void loadEveryClass(ClassLoader loader) throws IOException {
        try (JarFile jar = new JarFile(file.toFile())) {
            jar.stream()
                    .map(JarEntry::getName)
                    .filter(name -> name.endsWith(".class") && !name.contains("-"))
                    .forEach(name -> {
                        try {
                            loader.loadClass(name.replaceFirst("\\.class$", "").replace('/', '.'));
                        } catch (ClassNotFoundException | LinkageError e) {
                            // A jar may have classes for libraries that are absent. If it uses one, that fails by
                            // itself.
                        }
                    });
        }
    }
}
