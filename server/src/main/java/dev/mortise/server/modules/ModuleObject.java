package dev.mortise.server.modules;

import dev.mortise.api.RedisModule;
import java.util.List;

/** A module of the host's own classes. */
public record ModuleObject(RedisModule module, List<String> arguments) implements ModuleSource {
    @Override
    public String path() {
        return "";
    }

    @Override
    public String label() {
        return module.getClass().getName();
    }

    @Override
    public Opened open() {
        return new Opened(List.of(module), () -> {});
    }
}
