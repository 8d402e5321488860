package dev.mortise.engine;

import dev.mortise.api.Bytes;
import dev.mortise.api.CommandException;
import dev.mortise.api.FunctionLibrary;
import dev.mortise.api.MalformedDataException;
import dev.mortise.api.Script;
import dev.mortise.api.Scripts;
import java.util.List;
import java.util.Set;

/** What one command can do about scripts and functions. */
record CallScripts(EngineCall outer, Engine engine) implements Scripts {
    @Override
    public Script begin(Set<Script.Flag> flags) {
        return outer.session().scriptCalls().begin(outer, flags);
    }

    @Override
    public List<FunctionLibrary> libraries() {
        return engine.functions().all();
    }

    @Override
    public void setLibraries(List<FunctionLibrary> libraries) {
        outer.keys().checkWritable();
        if (!libraries.equals(libraries())) {
            engine.functions().set(libraries);
            outer.databaseChanged(1);
        }
    }

    @Override
    public Bytes dumpLibraries() {
        return Bytes.wrap(engine.dumper()
                .dumpLibraries(libraries().stream().map(FunctionLibrary::code).toList()));
    }

    @Override
    public List<FunctionLibrary> readLibraries(Bytes payload) {
        engine.dumper().checkIntact(payload);
        try {
            return engine.dumper().restoreLibraries(payload).stream()
                    .map(FunctionLibrary::of)
                    .toList();
        } catch (MalformedDataException e) {
            throw new CommandException("ERR " + e.getMessage());
        }
    }
}
