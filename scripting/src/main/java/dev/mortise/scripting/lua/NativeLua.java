package dev.mortise.scripting.lua;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.nio.file.Files;
import java.nio.file.Path;

/** Loads the interpreter, and calls its functions. Pointers are {@code long}s, so a call allocates nothing. */
@SuppressWarnings("restricted")
final class NativeLua {
    private static final Linker LINKER = Linker.nativeLinker();
    private static final SymbolLookup SYMBOLS = load().or(LINKER.defaultLookup());

    /** All of the process's memory. */
    static final MemorySegment MEMORY = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);

    private NativeLua() {}

    private static SymbolLookup load() {
        String architecture = System.getProperty("os.arch");
        String name = System.mapLibraryName(
                switch (architecture) {
                    case "amd64", "x86_64" -> "lua5164";
                    case "aarch64" -> "lua51arm64";
                    default -> throw new IllegalStateException("there is no build of it for " + architecture);
                });
        try (InputStream library =
                requireNonNull(NativeLua.class.getResourceAsStream(name), name + " is not on the class path")) {
            Path file = Files.createTempFile("mortise-", name);
            Files.write(file, library.readAllBytes());
            SymbolLookup symbols = SymbolLookup.libraryLookup(file, Arena.global());
            if (!file.toFile().delete()) {
                file.toFile().deleteOnExit();
            }
            return symbols;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static long address(String name) {
        return SYMBOLS.findOrThrow(name).address();
    }

    /** Finds a function that may call back, as any that allocates does. The type is a method descriptor, such as {@code (JI)V}. */
    static MethodHandle function(String name, String type) {
        return LINKER.downcallHandle(
                SYMBOLS.findOrThrow(name), describe(MethodType.fromMethodDescriptorString(type, null)));
    }

    /** As {@link #function}, for one that is quick and never calls back. */
    static MethodHandle leaf(String name, String type) {
        return LINKER.downcallHandle(
                SYMBOLS.findOrThrow(name),
                describe(MethodType.fromMethodDescriptorString(type, null)),
                Linker.Option.critical(false));
    }

    /** Returns a C function for a method, which must not throw. */
    static long callback(MethodHandles.Lookup lookup, Object receiver, String name, String type, Arena arena) {
        try {
            MethodHandle method = lookup.bind(receiver, name, MethodType.fromMethodDescriptorString(type, null));
            return LINKER.upcallStub(method, describe(method.type()), arena).address();
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(name, e);
        }
    }

    private static FunctionDescriptor describe(MethodType type) {
        MemoryLayout[] parameters =
                type.parameterList().stream().map(NativeLua::layout).toArray(MemoryLayout[]::new);
        return type.returnType() == void.class
                ? FunctionDescriptor.ofVoid(parameters)
                : FunctionDescriptor.of(layout(type.returnType()), parameters);
    }

    private static MemoryLayout layout(Class<?> type) {
        return type == long.class ? JAVA_LONG : type == int.class ? JAVA_INT : JAVA_DOUBLE;
    }

    static RuntimeException unchecked(Throwable thrown) {
        if (thrown instanceof Error error) {
            throw error;
        }
        return thrown instanceof RuntimeException exception ? exception : new IllegalStateException(thrown);
    }
}
