package dev.mortise.tests.support;

import java.io.IOException;
import java.io.UncheckedIOException;

/** Lets lambdas and the support classes do I/O without checked exceptions. */
final class Io {
    interface Call<T> {
        T call() throws IOException;
    }

    interface Action {
        void run() throws IOException;
    }

    private Io() {}

    static <T> T call(Call<T> call) {
        try {
            return call.call();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static void run(Action action) {
        call(() -> {
            action.run();
            return true;
        });
    }
}
