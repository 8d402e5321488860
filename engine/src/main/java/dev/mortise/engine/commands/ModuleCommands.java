package dev.mortise.engine.commands;

import dev.mortise.api.Bytes;
import dev.mortise.api.Call;
import dev.mortise.api.CommandException;
import dev.mortise.api.CommandFlag;
import dev.mortise.api.DataType;
import dev.mortise.api.MalformedDataException;
import dev.mortise.api.Registry;
import dev.mortise.api.Reply;
import dev.mortise.api.spi.ModuleData;
import dev.mortise.api.spi.Opaque;
import dev.mortise.engine.EngineCall;
import dev.mortise.engine.ModuleMarks;
import dev.mortise.engine.catalog.LoadedModule;
import java.util.List;

/** {@code MODULE LIST}, and the two subcommands that only the log has. */
final class ModuleCommands {
    private ModuleCommands() {}

    static void register(Registry registry) {
        registry.command("MODULE LIST")
                .flags(CommandFlag.ADMIN)
                .summary("Lists the loaded modules.")
                .run(EngineCall.handler(ModuleCommands::list));
        registry.write("MODULE EXPECT")
                .string("name")
                .integer("version")
                .syntax("[<setting value>...]")
                .summary("Stops a replay unless a module has this version.")
                .run(EngineCall.handler(ModuleCommands::expect));
        registry.write("MODULE RESTORESTATE")
                .string("type")
                .integer("version")
                .integer("after-keys")
                .string("fields")
                .summary("Gives a replay a module's state.")
                .run(EngineCall.handler(ModuleCommands::restoreState));
    }

    static void list(EngineCall call) {
        Reply reply = call.reply();
        List<LoadedModule> modules = call.engine().catalog().modules();
        reply.array(modules.size());
        for (LoadedModule module : modules) {
            reply.map(4);
            Replies.field(reply, "name", module.name());
            Replies.field(reply, "ver", module.version());
            Replies.field(reply, "path", module.path());
            reply.text("args");
            reply.array(module.arguments().size());
            module.arguments().forEach(reply::text);
        }
    }

    private static void expect(EngineCall call) {
        checkReplay(call);
        Bytes name = call.args().next();
        long version = call.args().nextLong();
        LoadedModule module = call.engine().catalog().module(name.toString());
        if (module == null || module.version() != version) {
            throw new CommandException(
                    "ERR the log has commands of version " + version + " of the module " + name.quoted() + ", and "
                            + (module == null ? "no such module" : "version " + module.version())
                            + " is loaded. Start once with version " + version
                            + " and stop cleanly, or replace it while the server runs");
        }
        ModuleMarks.applySettings(call.args().next(call.args().remaining()), module);
        call.engine().journal().noteModuleCommand();

        call.reply().ok();
    }

    private static void restoreState(EngineCall call) {
        checkReplay(call);
        String typeName = call.args().nextString();
        int version = (int) call.args().nextBetween(0, DataType.MAX_VERSION);
        boolean afterKeys = call.args().nextLong() != 0;
        try {
            call.engine()
                    .states()
                    .load(new ModuleData(
                            new Opaque(typeName, version, call.args().next()), afterKeys));
        } catch (MalformedDataException e) {
            throw new CommandException("ERR " + e.getMessage());
        }
        call.databaseChanged(1);
        call.reply().ok();
    }

    private static void checkReplay(Call call) {
        if (!call.isReplay()) {
            throw new CommandException(
                    "ERR only the log may use '" + call.args().command() + "'");
        }
    }
}
