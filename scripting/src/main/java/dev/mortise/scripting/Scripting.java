package dev.mortise.scripting;

import dev.mortise.api.Registry;
import dev.mortise.api.Setting;
import java.util.function.Supplier;

/** {@code EVAL}, {@code FCALL} and their families. The interpreter is loaded by the first command that needs it. */
public final class Scripting implements AutoCloseable {
    private final ScriptCache scripts;
    private final Functions functions;

    /** Registers the settings, the commands and the lines of {@code INFO}. */
    public Scripting(Registry builtIns) {
        Supplier<Long> memoryLimit =
                builtIns.setting(Setting.memory("script-max-memory", 512 << 20, 8 << 20, 1L << 30));
        Runner runner = new Runner();
        scripts = new ScriptCache(new LazySandbox(memoryLimit));
        functions = new Functions(new LazySandbox(memoryLimit));
        Registry registry = builtIns.group("scripting");
        new ScriptCommands(scripts, runner).register(registry);
        new FunctionCommands(functions, runner).register(registry);
        registry.info("memory", info -> {
            info.addBytes("used_memory_lua", scripts.sandbox.usedBytes());
            info.add("used_memory_vm_eval", scripts.sandbox.usedBytes());
            info.add("used_memory_vm_functions", functions.sandbox.usedBytes());
            info.addBytes("used_memory_scripts", scripts.sourceBytes());
            info.add("number_of_cached_scripts", scripts.size());
        });
        registry.info("stats", info -> info.add("evicted_scripts", scripts.evictions));
    }

    public void resetStatistics() {
        scripts.evictions = 0;
    }

    /** Frees the interpreters. No command may run any more. */
    @Override
    public void close() {
        scripts.flush();
        functions.sandbox.close();
    }
}
