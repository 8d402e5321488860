package dev.mortise.server.modules;

import dev.mortise.StartupException;
import dev.mortise.api.RedisModule;
import dev.mortise.engine.catalog.Catalog;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Enumeration;
import java.util.List;
import java.util.Locale;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.jar.JarFile;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Registers users' modules with a catalog, and turns whatever goes wrong into a message that names the module. */
public final class ModuleLoader implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ModuleLoader.class);
    private static final ClassLoader PARENT = ModuleLoader.class.getClassLoader();

    private final Catalog catalog;
    private final List<URLClassLoader> openJars = new ArrayList<>();

    public ModuleLoader(Catalog catalog) {
        this.catalog = catalog;
    }

    public void load(RedisModule module) {
        try {
            catalog.load(module, "");
        } catch (RuntimeException | LinkageError e) {
            throw failure(module.getClass().getName(), e);
        }
    }

    /** Loads every module of a jar or a Java source file. */
    public void load(Path file) {
        if (!Files.isRegularFile(file)) {
            throw new StartupException("the module file " + file + " does not exist");
        }
        try {
            for (RedisModule module : modulesOf(file)) {
                catalog.load(module, file.toString());
                LOG.info("Loaded the module '{}' from {}", module.name(), file);
            }
        } catch (IOException
                | ReflectiveOperationException
                | RuntimeException
                | LinkageError
                | ServiceConfigurationError e) {
            throw failure(file.toString(), e);
        }
    }

    private List<RedisModule> modulesOf(Path file) throws IOException, ReflectiveOperationException {
        String name = file.toString().toLowerCase(Locale.ROOT);
        if (name.endsWith(".java")) {
            return fromSource(file);
        }
        if (name.endsWith(".jar")) {
            return fromJar(file);
        }
        throw new StartupException("the module file " + file + " must be a .java file or a .jar");
    }

    private static List<RedisModule> fromSource(Path file) throws IOException, ReflectiveOperationException {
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

    private List<RedisModule> fromJar(Path file) throws IOException {
        new JarFile(file.toFile()).close(); // A class loader would take a damaged jar for an empty one.
        URLClassLoader loader = new URLClassLoader(new URL[] {file.toUri().toURL()}, PARENT) {
            // Keeps the modules that are on the host's class path from being found as well.
            @Override
            public Enumeration<URL> getResources(String name) throws IOException {
                return name.endsWith("/" + RedisModule.class.getName())
                        ? findResources(name)
                        : super.getResources(name);
            }
        };
        openJars.add(loader);
        List<RedisModule> modules = ServiceLoader.load(RedisModule.class, loader).stream()
                .map(ServiceLoader.Provider::get)
                .toList();
        if (modules.isEmpty()) {
            throw new StartupException(file + " names no module in META-INF/services/" + RedisModule.class.getName());
        }
        return modules;
    }

    private static StartupException failure(String module, Throwable thrown) {
        Throwable cause = thrown;
        while (cause.getCause() != null
                && (cause instanceof InvocationTargetException
                        || cause instanceof ExceptionInInitializerError
                        || cause instanceof ServiceConfigurationError)) {
            cause = cause.getCause();
        }
        if (cause instanceof StartupException explained) {
            return explained;
        }
        String problem;
        if (cause instanceof NoSuchMethodException) {
            problem = "it needs a public constructor without parameters";
        } else if (cause.getClass() == IllegalArgumentException.class) {
            problem = String.valueOf(cause.getMessage());
        } else {
            problem = cause
                    + Arrays.stream(cause.getStackTrace())
                            .limit(3)
                            .map(frame -> "\n\tat " + frame)
                            .collect(Collectors.joining());
        }
        return new StartupException("cannot load the module " + module + ": " + problem, cause);
    }

    @Override
    public void close() {
        for (URLClassLoader jar : openJars) {
            try {
                jar.close();
            } catch (IOException e) {
                LOG.warn("A module's jar could not be closed: {}", e.toString());
            }
        }
    }
}
