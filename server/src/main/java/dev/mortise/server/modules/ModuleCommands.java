package dev.mortise.server.modules;

import dev.mortise.api.Arguments;
import dev.mortise.api.Bytes;
import dev.mortise.api.CommandException;
import dev.mortise.api.CommandFlag;
import dev.mortise.api.Registry;
import dev.mortise.api.Setting;
import dev.mortise.engine.EngineCall;
import dev.mortise.engine.Session;
import dev.mortise.engine.Threads;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;

/** The commands that change a running server's modules. A module is code with all the rights of the server's process. */
public final class ModuleCommands {
    private enum Permission {
        NO,
        YES,
        LOCAL
    }

    private final Modules modules;
    private final Supplier<Permission> permission;

    private ModuleCommands(Modules modules, Supplier<Permission> permission) {
        this.modules = modules;
        this.permission = permission;
    }

    public static void register(Registry registry, Modules modules) {
        ModuleCommands commands = new ModuleCommands(
                modules,
                registry.setting(
                        Setting.choice("enable-module-command", Permission.NO).startupOnly()));
        commands.declare(
                registry,
                "LOAD",
                "path [arg...]",
                "Loads the modules of a jar or a Java source file.",
                args -> commands.load(args, Map.of(), false));
        commands.declare(
                registry,
                "LOADEX",
                "path [<CONFIG name value>...] [ARGS arg...]",
                "As LOAD, with values for the modules' settings.",
                commands::loadWithSettings);
        commands.declare(
                registry,
                "REPLACE",
                "path [arg...]",
                "Puts new versions in the place of modules, and converts their data.",
                args -> commands.load(args, Map.of(), true));
        commands.declare(registry, "UNLOAD", "name", "Unloads a module. Its values stay, opaque.", args -> {
            String name = args.nextString();
            return () -> modules.unload(name);
        });
    }

    /** The change runs on a thread of its own, as it compiles and rewrites. */
    private void declare(
            Registry registry, String name, String syntax, String summary, Function<Arguments, Runnable> parser) {
        registry.command("MODULE " + name)
                .syntax(syntax)
                .flags(CommandFlag.ADMIN, CommandFlag.NO_MULTI)
                .summary(summary)
                .run(EngineCall.handler(call -> {
                    checkAllowed(call.session());
                    call.replyWhenDone(CompletableFuture.runAsync(
                            parser.apply(call.args()),
                            task -> Threads.named("modules").newThread(task).start()));
                }));
    }

    private void checkAllowed(Session session) {
        boolean allowed = switch (permission.get()) {
            case YES -> true;
            case LOCAL ->
                session.profile().link == null || !session.profile().link.isRemote();
            case NO -> session.isLocal();
        };
        if (!allowed) {
            throw new CommandException(
                    "ERR MODULE command not allowed. Start the server with the option enable-module-command, as \"local\" for connections from this machine or \"yes\" for all");
        }
    }

    private Runnable load(Arguments args, Map<String, String> settings, boolean replace) {
        return load(path(args), args, settings, replace);
    }

    private Runnable loadWithSettings(Arguments args) {
        Path file = path(args);
        Map<String, String> settings = new HashMap<>();
        while (args.nextIs("CONFIG")) {
            settings.put(args.nextString().toLowerCase(Locale.ROOT), args.nextString());
        }
        if (!args.nextIs("ARGS")) {
            args.expectEnd();
        }
        return load(file, args, settings, false);
    }

    private Runnable load(Path file, Arguments rest, Map<String, String> settings, boolean replace) {
        ModuleFile source = new ModuleFile(
                file, rest.next(rest.remaining()).stream().map(Bytes::toString).toList());
        return () -> modules.load(source, settings, replace);
    }

    private static Path path(Arguments args) {
        try {
            return Path.of(args.nextString());
        } catch (InvalidPathException e) {
            throw new CommandException("ERR the path is invalid: " + e.getReason());
        }
    }
}
