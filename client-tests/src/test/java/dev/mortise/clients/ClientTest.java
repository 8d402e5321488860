package dev.mortise.clients;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs a subclass once for each form of Mortise. Its tests share a server, so each uses keys of its own. */
@ParameterizedClass
@EnumSource(Server.Form.class)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class ClientTest {
    /** Only a failing test waits this long. */
    static final Duration PATIENCE = Duration.ofMinutes(1);

    static final int THREADS = 4;
    static final int ROUNDS = 25;

    @Parameter
    Server.Form form;

    Server server;

    @BeforeParameterizedClassInvocation(injectArguments = false)
    void startServer(@TempDir Path directory) throws IOException {
        server = new Server(form, directory);
    }

    @AfterParameterizedClassInvocation(injectArguments = false)
    void stopServer() {
        server.close();
    }

    static ConditionFactory eventually() {
        return Awaitility.await()
                .dontCatchUncaughtExceptions()
                .pollInterval(Duration.ofMillis(10))
                .atMost(PATIENCE);
    }

    /** Runs the action {@link #ROUNDS} times on each of {@link #THREADS} threads at once, and returns every result. */
    static <T> List<T> contend(Callable<T> action) throws Exception {
        CyclicBarrier start = new CyclicBarrier(THREADS);
        Callable<List<T>> rounds = () -> {
            start.await();
            List<T> results = new ArrayList<>();
            for (int round = 0; round < ROUNDS; round++) {
                results.add(action.call());
            }
            return results;
        };
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            List<T> results = new ArrayList<>();
            for (Future<List<T>> thread : threads.invokeAll(Collections.nCopies(THREADS, rounds))) {
                results.addAll(thread.get());
            }
            return results;
        }
    }

    static <T extends Comparable<T>> List<T> sorted(List<T> values) {
        return values.stream().sorted().toList();
    }
}
