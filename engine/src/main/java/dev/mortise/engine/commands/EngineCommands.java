package dev.mortise.engine.commands;

import dev.mortise.api.Registry;
import dev.mortise.engine.Engine;

/** Registers all of the engine's own commands. */
public final class EngineCommands {
    private EngineCommands() {}

    public static void register(Engine engine) {
        Registry server = engine.catalog().builtIns();
        Registry generic = server.group("generic");
        KeyCommands.register(generic);
        ExpiryCommands.register(generic);
        ScanCommands.register(generic);
        ObjectCommands.register(generic);
        DumpCommands.register(generic);
        ConnectionCommands.register(server.group("connection"));
        TransactionCommands.register(server.group("transactions"));
        PubSubCommands.register(server.group("pubsub"), engine.channels());
        DatabaseCommands.register(server);
        CommandCommands.register(server);
        ConfigCommands.register(server);
        ModuleCommands.register(server);
        ClusterCommands.register(server);
        InfoCommands.register(server, engine);
        MemoryCommands.register(server, engine.keyspace());
        AclCommands.register(server, engine.acl());
        ClientCommands.register(server);
        TrackingCommands.register(server.group("connection"));
    }
}
