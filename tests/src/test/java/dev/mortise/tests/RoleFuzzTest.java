package dev.mortise.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.mortise.api.CommandException;
import dev.mortise.api.spi.Request;
import dev.mortise.engine.Caller;
import dev.mortise.engine.Engine;
import dev.mortise.engine.catalog.Catalog;
import dev.mortise.engine.commands.EngineCommands;
import dev.mortise.persistence.Persistence;
import dev.mortise.persistence.RdbDumper;
import dev.mortise.persistence.disk.Disk;
import dev.mortise.replication.Network;
import dev.mortise.replication.Replication;
import dev.mortise.types.BuiltInTypes;
import java.io.IOException;
import java.time.InstantSource;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Only a whole address or {@code NO ONE} changes the role. The engine gets no sockets, so no host is looked up or called. */
class RoleFuzzTest {
    private static final Network UNPLUGGED = new Network(
            () -> {
                throw new IOException("there is no network");
            },
            () -> 0);

    private static final List<String> WORDS = Stream.of(
                    OddRequests.TEXTS,
                    OddRequests.NUMBERS,
                    List.of("no", "ONE", "no one", " ", "a 1", " 1", "+1", "65535", "65536", "::1", "a".repeat(256)))
            .flatMap(List::stream)
            .distinct()
            .toList();

    private final Catalog catalog = new Catalog(value -> {});
    private final Engine engine = new Engine(catalog, 1, new RdbDumper(catalog), InstantSource.system());
    private final Persistence persistence = new Persistence(engine, Disk.system(), false);
    private final Replication replication = new Replication(engine, persistence, UNPLUGGED);
    private final Caller caller = new Caller(engine.openSession());

    @BeforeEach
    void start() {
        EngineCommands.register(engine);
        BuiltInTypes.register(catalog.builtIns());
        catalog.install(List.of());
        persistence.open(false);
        call("SET", "string", "kept");
    }

    @AfterEach
    void stop() {
        replication.close();
        persistence.close();
        engine.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"REPLICAOF", "SLAVEOF"})
    void aRefusalLeavesThePrimaryAsItWas(String name) {
        for (String host : WORDS) {
            for (String port : WORDS) {
                call(name, "former", 1);
                Object reply = call(name, host, port);
                String input = List.of(host, port) + ": " + reply;
                String expected = "former 1";
                if (reply instanceof CommandException refusal) {
                    assertFalse(
                            OddRequests.INTERNAL_ERROR
                                    .matcher(refusal.getMessage())
                                    .find(),
                            input);
                } else {
                    expected = host.equals("no") && port.equals("ONE") ? "" : host + " " + port;
                }
                assertEquals(
                        List.of("replicaof", expected).toString(),
                        call("CONFIG", "GET", "replicaof").toString(),
                        input);
            }
        }
        assertEquals("kept", call("GET", "string").toString());
    }

    private Object call(Object... words) {
        caller.execute(Request.of(words));
        return caller.takeReply();
    }
}
