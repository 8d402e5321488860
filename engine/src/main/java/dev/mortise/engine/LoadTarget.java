package dev.mortise.engine;

import dev.mortise.api.FunctionLibrary;
import dev.mortise.api.spi.ModuleData;
import dev.mortise.engine.keyspace.Database;

/** Where the contents of a snapshot go. It is called under the engine's lock, and may throw to end the load. */
public interface LoadTarget {
    Database database(int number);

    void add(FunctionLibrary library);

    void add(ModuleData data);

    /** The data that an engine serves. */
    static LoadTarget of(Engine engine) {
        return new LoadTarget() {
            @Override
            public Database database(int number) {
                return engine.keyspace().database(number);
            }

            @Override
            public void add(FunctionLibrary library) {
                engine.functions().put(library);
            }

            @Override
            public void add(ModuleData data) {
                engine.states().load(data);
            }
        };
    }
}
