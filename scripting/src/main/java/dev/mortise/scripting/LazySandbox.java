package dev.mortise.scripting;

import static java.util.Objects.requireNonNullElse;

import dev.mortise.api.CommandException;
import dev.mortise.scripting.lua.Lua;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** A sandbox that is made when it is first needed, and again after it has been closed. */
final class LazySandbox {
    private final Supplier<Long> memoryLimit;
    private @Nullable Sandbox sandbox;

    LazySandbox(Supplier<Long> memoryLimit) {
        this.memoryLimit = memoryLimit;
    }

    Sandbox get() {
        if (sandbox == null) {
            try {
                sandbox = new Sandbox(new Lua(memoryLimit::get));
            } catch (LinkageError e) {
                LoggerFactory.getLogger(LazySandbox.class).error("Lua cannot be loaded", e);
                throw new CommandException("ERR Lua cannot be loaded here: " + requireNonNullElse(e.getCause(), e));
            }
        }
        return sandbox;
    }

    long usedBytes() {
        return sandbox == null ? 0 : sandbox.lua.usedBytes();
    }

    void close() {
        if (sandbox != null) {
            sandbox.lua.close();
            sandbox = null;
        }
    }
}
