package dev.mortise.scripting;

import static java.util.Objects.requireNonNull;

import dev.mortise.api.Bytes;
import dev.mortise.api.Call;
import dev.mortise.api.CommandException;
import dev.mortise.api.FunctionLibrary;
import dev.mortise.api.Shebang;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** The functions of the server's libraries. Those may also come from a file or a primary, and are compiled when a command needs them. */
final class Functions {
    private static final long MAX_LOAD_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

    final LazySandbox sandbox;

    private List<FunctionLibrary> libraries = List.of();
    private Map<FunctionLibrary, List<Compiled>> byLibrary = Map.of();
    private Map<String, Compiled> byName = Map.of();

    Functions(LazySandbox sandbox) {
        this.sandbox = sandbox;
    }

    /** Catches up with the server's libraries. One that does not load has no functions. */
    @SuppressWarnings("ReferenceEquality")
    Functions of(Call call) {
        List<FunctionLibrary> present = call.scripts().libraries();
        if (present != libraries) {
            switchTo(present, false);
        }
        return this;
    }

    /** Makes these the server's libraries, or throws and changes nothing. A replay only keeps them, and so needs no Lua. */
    void replace(Call call, List<FunctionLibrary> next) {
        if (!call.isReplay()) {
            of(call).switchTo(next, true);
        }
        call.scripts().setLibraries(next);
    }

    @Nullable
    Compiled find(Bytes name) {
        return byName.get(name.toString().toLowerCase(Locale.ROOT));
    }

    List<Compiled> in(FunctionLibrary library) {
        return byLibrary.getOrDefault(library, List.of());
    }

    int count() {
        return byName.size();
    }

    private void switchTo(List<FunctionLibrary> next, boolean strict) {
        Map<FunctionLibrary, List<Compiled>> compiled = new HashMap<>();
        Map<String, Compiled> named = new HashMap<>();
        try {
            for (FunctionLibrary library : next) {
                compiled.put(library, byLibrary.containsKey(library) ? in(library) : load(library, strict));
                for (Compiled function : requireNonNull(compiled.get(library))) {
                    if (named.putIfAbsent(function.name().toLowerCase(Locale.ROOT), function) != null && strict) {
                        throw new CommandException("ERR Function " + function.name() + " already exists");
                    }
                }
            }
        } catch (CommandException e) {
            releaseAllBut(compiled, byLibrary);
            throw e;
        }
        releaseAllBut(byLibrary, compiled);
        libraries = next;
        byLibrary = compiled;
        byName = named;
    }

    private void releaseAllBut(Map<FunctionLibrary, List<Compiled>> all, Map<FunctionLibrary, List<Compiled>> kept) {
        all.forEach((library, functions) -> release(kept.containsKey(library) ? List.of() : functions));
    }

    private void release(List<Compiled> functions) {
        functions.forEach(function -> sandbox.get().lua.release(function.reference()));
    }

    private List<Compiled> load(FunctionLibrary library, boolean strict) {
        Sandbox box = sandbox.get();
        List<Compiled> functions = new ArrayList<>();
        box.registrar.collectInto(functions);
        box.setLoading(true);
        try {
            run(library, box);
            if (functions.isEmpty()) {
                throw new CommandException("ERR No functions registered");
            }
            return List.copyOf(functions);
        } catch (CommandException e) {
            release(functions);
            if (strict) {
                throw e;
            }
            LoggerFactory.getLogger(Functions.class)
                    .warn(
                            "The library {} is kept, but cannot run: {}",
                            library.name().quoted(),
                            Bytes.of(requireNonNull(e.getMessage())).quoted(500));
            return List.of();
        } finally {
            box.registrar.collectInto(null);
            box.setLoading(false);
            box.reset();
        }
    }

    private static void run(FunctionLibrary library, Sandbox box) {
        Shebang shebang = requireNonNull(Shebang.of(library.code()));
        if (!shebang.engine().equalsIgnoreCase("lua")) {
            throw new CommandException("ERR Engine '" + shebang.engine() + "' not found");
        }
        String error = box.lua.compile(shebang.body(), "user_function");
        if (error != null) {
            throw new CommandException("ERR Error compiling function: " + error);
        }
        long start = System.nanoTime();
        if (!box.lua.call(0, 0, () -> System.nanoTime() - start < MAX_LOAD_NANOS)) {
            throw new CommandException("ERR Error registering functions: "
                    + (box.lua.wasInterrupted() ? "ERR FUNCTION LOAD timeout" : box.errorReply()));
        }
    }
}
