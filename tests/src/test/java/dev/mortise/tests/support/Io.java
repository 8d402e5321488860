package dev.mortise.tests.support;

import java.io.IOException;
import java.io.UncheckedIOException;

/** Lets lambdas and the support classes do I/O without checked exceptions. */
public final class Io {
    public interface Call<T> {
        T call() throws IOException;
    }

    public interface Action {
        void run() throws IOException;
    }

    private Io() {}

    public static <T> T call(Call<T> call) {
        try {
            return call.call();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static void run(Action action) {
        call(() -> {
            action.run();
            return true;
        });
    }
}
