package dev.mortise.engine;

import dev.mortise.api.Arguments;
import dev.mortise.api.Bytes;
import dev.mortise.api.CommandException;
import dev.mortise.api.spi.Request;
import dev.mortise.engine.catalog.Command;
import org.jspecify.annotations.Nullable;

/** The arguments of the running command. */
final class ArgumentCursor implements Arguments {
    private static final Request NO_REQUEST = Request.of("");

    private @Nullable Command command;
    private Request request = NO_REQUEST;
    private int position;

    void start(Command newCommand, Request newRequest) {
        if (command != newCommand) { // Storing a reference costs more than comparing it.
            command = newCommand;
        }
        request = newRequest;
        position = newCommand.nameWords();
    }

    void forget() {
        command = null;
        request = NO_REQUEST;
    }

    @Override
    public String command() {
        return command == null ? "" : command.name();
    }

    @Override
    public Bytes name() {
        return request.word(0);
    }

    @Override
    public int remaining() {
        return request.size() - position;
    }

    @Override
    public Bytes peek(int ahead) {
        if (ahead < 0 || ahead >= remaining()) {
            throw CommandException.syntax();
        }
        return request.word(position + ahead);
    }

    @Override
    public Bytes next() {
        Bytes word = peek(0);
        position++;
        return word;
    }
}
