package dev.mortise.api;

import java.util.List;
import java.util.Set;

/** What a module needs to run scripts and keep functions, as the built-in Lua does. See {@link Call#scripts}. */
public interface Scripts {
    /**
     * Starts a script of a command that has {@link CommandFlag#SCRIPT}.
     *
     * @throws CommandException if the server cannot run one with these flags now
     */
    Script begin(Set<Script.Flag> flags);

    /** The function libraries, which are saved and replicated with the keys. It is the same list until they change. */
    List<FunctionLibrary> libraries();

    /** Replaces the function libraries. The command, which must be a write, is then logged. */
    void setLibraries(List<FunctionLibrary> libraries);

    /** The payload of {@code FUNCTION DUMP}. */
    Bytes dumpLibraries();

    /** Reads such a payload, or throws {@link CommandException}. */
    List<FunctionLibrary> readLibraries(Bytes payload);
}
