package dev.mortise.server.modules;

import dev.mortise.api.RedisModule;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;

/** Where modules come from. */
public sealed interface ModuleSource permits ModuleFile, ModuleObject {
    /** The words that the modules are given. */
    List<String> arguments();

    /** What {@code MODULE LIST} shows: empty for an object. */
    String path();

    /** Names it in a message. */
    String label();

    Opened open() throws IOException, ReflectiveOperationException;

    /** The modules, and what to close once they have all gone. */
    record Opened(List<RedisModule> modules, Closeable classes) {}
}
