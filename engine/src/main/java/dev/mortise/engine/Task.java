package dev.mortise.engine;

import dev.mortise.api.Handler;
import dev.mortise.api.spi.Request;
import org.jspecify.annotations.Nullable;

/** A handler that no request names: a timer, a listener, or a function of the host. A replay cannot run it, so its results are logged. */
public final class Task {
    static final Request REQUEST = Request.of("task");

    final Handler handler;

    @Nullable
    Throwable failure;

    public Task(Handler handler) {
        this.handler = handler;
    }

    /** Throws whatever ended it. */
    public void checkSucceeded() {
        switch (failure) {
            case null -> {}
            case RuntimeException unchecked -> throw unchecked;
            case Error error -> throw error;
            default -> throw new IllegalStateException(failure);
        }
    }
}
