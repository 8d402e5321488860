package dev.mortise.engine;

import static java.util.Objects.requireNonNullElse;

import dev.mortise.api.Keys;
import dev.mortise.api.Reply;
import dev.mortise.api.Wait;
import dev.mortise.api.spi.ReplyBuffer;
import dev.mortise.api.spi.Request;
import dev.mortise.engine.catalog.Command;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A blocked command. */
final class Waiter {
    final Session session;
    final Command command;
    final Request request;
    final Wait wait;
    final List<DatabaseKey> keys;
    final int database;
    final ReplyBuffer like;
    final CompletableFuture<LateReply> reply = new CompletableFuture<>();

    /** By the engine's clock. */
    final long startTime;

    @Nullable
    Future<?> timer;

    long wakeTime = Keys.NO_DEADLINE;

    @Nullable
    Future<?> alarm;

    Consumer<Reply> whenOver = Reply::nilArray;

    Waiter(Session session, Command command, Request request, Wait wait, ReplyBuffer like) {
        this.session = session;
        this.command = command;
        this.request = requireNonNullElse(wait.retry(), request);
        this.wait = wait;
        this.startTime = session.engine().clock().millis();
        this.database = session.database();
        this.keys = wait.keys().stream()
                .map(key -> new DatabaseKey(database, key.copy()))
                .toList();
        this.like = like;
    }
}
