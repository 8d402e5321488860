package dev.mortise.tests.operations;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mortise.Mortise;
import dev.mortise.examples.NewTypeModule;
import dev.mortise.tests.support.RespClient;
import dev.mortise.tests.support.Sandbox;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;

/** A server in this JVM with a clock that the test moves, and a client that has every permission. */
abstract class Served {
    @AutoClose
    final Sandbox sandbox = new Sandbox();

    final AtomicLong now = new AtomicLong(1_800_000_000_000L);
    Mortise db;
    RespClient admin;

    void start(Mortise.Builder builder) {
        db = sandbox.embedded(builder.clock(() -> Instant.ofEpochMilli(now.get())));
        admin = connect();
    }

    void start() {
        start(Mortise.builder().module(new NewTypeModule()));
    }

    RespClient connect() {
        return sandbox.connect(db.port());
    }

    static Object run(RespClient client, String command) {
        return client.call((Object[]) command.split(" "));
    }

    static void assertHas(Object reply, String... parts) {
        Stream.of(parts)
                .forEach(part -> assertTrue(String.valueOf(reply).contains(part), () -> part + " is not in " + reply));
    }
}
