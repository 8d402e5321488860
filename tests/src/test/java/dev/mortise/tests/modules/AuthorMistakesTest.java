package dev.mortise.tests.modules;

import static dev.mortise.tests.modules.Sample.assertContains;
import static dev.mortise.tests.modules.Sample.error;
import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.mortise.StartupException;
import dev.mortise.api.Bytes;
import dev.mortise.api.DataType;
import dev.mortise.api.Numbers;
import dev.mortise.api.RedisModule;
import dev.mortise.api.Registry;
import dev.mortise.api.ValueReader;
import dev.mortise.api.ValueWriter;
import dev.mortise.testkit.TestServer;
import dev.mortise.tests.support.Directories;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a running server makes of mistakes that Redis accepts and punishes later. */
class AuthorMistakesTest {
    @AutoClose
    TestServer server;

    private void start(Supplier<RedisModule> module, String... settings) {
        server = TestServer.start(module, settings);
        LongStream.rangeClosed(1, 3).forEach(value -> server.call("N.PUSH", "k", value));
    }

    private void assertSurvivesACrash() {
        Object live = server.call("N.LIST", "k");
        server.crash();
        assertEquals(live, server.call("N.LIST", "k"));
    }

    @Test
    void writeThatTheAuthorNeverLogs() {
        start(Sample.with(
                (sample, registry) -> registry.read("N.SNEAK").key("key").run(sample::open)));
        assertContains(error(server, "N.SNEAK", "k"), "'n.sneak'", "Registry.write");
        server.crash();
        assertEquals(List.of(3L, 2L, 1L), server.call("N.LIST", "k"));
    }

    @Test
    void nullPointerHalfwayThroughAWrite() {
        start(Sample.with((sample, registry) -> registry.write("N.HALF")
                .key("key")
                .run(call -> {
                    sample.open(call).values.add(9L);
                    call.reply()
                            .integer(call.keys()
                                    .read(Bytes.of("absent"), sample.type)
                                    .values
                                    .size());
                })));
        assertContains(error(server, "N.HALF", "k"), "'n.half' command failed", "NullPointerException");
        assertEquals(List.of(3L, 2L, 1L, 9L), server.call("N.LIST", "k"));
        assertSurvivesACrash();
    }

    @Test
    void clockAndRandomNumberAreTheSameAfterAReplay() {
        start(Sample.with((sample, registry) -> registry.write("N.STAMP")
                .key("key")
                .run(call -> call.reply()
                        .integer(sample.open(call)
                                .values
                                .addAll(List.of(call.now(), call.random().nextLong()))))));
        server.call("N.STAMP", "k");
        server.advance(Duration.ofHours(1));
        assertSurvivesACrash();
    }

    @Test
    void rewriteAndCopyAreDerivedFromTheCodec() throws InterruptedException {
        start(Sample::new, "aof-use-rdb-preamble no");
        server.call("COPY", "k", "copy");
        server.call("N.PUSH", "k", 4);
        server.restart();
        assertEquals(List.of(4L, 3L, 2L, 1L), server.call("N.LIST", "k"));
        assertEquals(List.of(3L, 2L, 1L), server.call("N.LIST", "copy"));
    }

    @Test
    void nameOfTheWrongLength() {
        RedisModule module = registry -> registry.type(
                DataType.of("short", Object::new).memory(value -> 1).codec(0, (value, out) -> {}, in -> in));
        assertContains(
                assertThrows(StartupException.class, () -> TestServer.start(() -> module))
                        .getMessage(),
                "'short'",
                "exactly nine");
    }

    @Test
    void fieldThatIsSavedAndNotLoadedFailsTheSaveAndKeepsTheGoodFiles() {
        start(
                () -> new Sample() {
                    @Override
                    void save(Numbers numbers, ValueWriter out) {
                        super.save(numbers, out);
                        if (numbers.values.size() > 3) {
                            out.writeDouble(0);
                        }
                    }
                },
                "save \"\"");
        server.call("SAVE");
        String good = Directories.contents(server.directory()).get("dump.rdb");
        server.call("N.PUSH", "k", 4);
        assertContains(error(server, "SAVE"), "key \"k\"", "'numbers-1'", "found a double");
        assertEquals(
                requireNonNull(good), Directories.contents(server.directory()).get("dump.rdb"));
        server.restart();
        assertEquals(List.of(4L, 3L, 2L, 1L), server.call("N.LIST", "k"));
    }

    @Test
    void fieldThatIsLoadedAndNotSaved() {
        start(() -> new Sample() {
            @Override
            Numbers load(ValueReader in) {
                Numbers numbers = super.load(in);
                numbers.values.add(in.readSigned());
                return numbers;
            }
        });
        assertContains(
                error(server, "RESTORE", "other", 0, server.call("DUMP", "k")),
                "'numbers-1'",
                "key \"other\"",
                "expected an integer");
        assertEquals(0, server.callLong("EXISTS", "other"));
    }

    @Test
    void wrongArrayLength() {
        start(Sample.with((sample, registry) -> registry.read("N.THREE")
                .integer("announced")
                .run(call -> {
                    call.reply().array((int) call.args().nextLong());
                    LongStream.range(0, 3).forEach(call.reply()::integer);
                })));
        assertContains(error(server, "N.THREE", 4), "fewer replies than it announced");
        assertContains(error(server, "N.THREE", 2), "more replies than it announced");
    }

    @Test
    void startWithoutTheModule() {
        start(Sample.with((sample, registry) -> registry.write("N.CLEAR")
                .key("key")
                .run(call -> call.reply().integer(sample.open(call).values.remove(1L)))));
        server.call("N.CLEAR", "k");
        server.nextStartWith(() -> registry -> {});
        assertContains(
                assertThrows(StartupException.class, server::crash).getMessage(),
                "module \"sample\"",
                "\"N.CLEAR\", \"N.PUSH\"");
        Map<String, String> files = Directories.contents(server.directory());
        assertThrows(StartupException.class, server::crash);
        assertEquals(files, Directories.contents(server.directory()));
    }

    @ParameterizedTest
    @ValueSource(strings = {"appendonly no", "aof-use-rdb-preamble yes", "aof-use-rdb-preamble no"})
    void moduleWideStateSurvivesEveryRoute(String setting) {
        Supplier<RedisModule> module = () -> new Sample() {
            @Override
            void registerMore(Registry registry) {
                DataType<Numbers> tickets = DataType.of("tickets-1", Numbers::new)
                        .memory(value -> 0)
                        .codec(0, this::save, this::load);
                registry.state(tickets);
                registry.write("N.TICKET")
                        .syntax("[RANDOM]")
                        .run(call -> call.reply()
                                .integer(call.changeState(tickets)
                                        .values
                                        .add(
                                                call.args().hasNext()
                                                        ? call.random().nextLong()
                                                        : 7)));
                registry.read("N.TICKETS")
                        .run(call ->
                                call.reply().text(call.state(tickets).values.toString()));
            }
        };
        start(module, setting);
        assertEquals("[]", server.callText("N.TICKETS"));
        server.call("N.TICKET");
        server.call("N.TICKET", "RANDOM");
        server.call("N.TICKET");
        server.call("FLUSHALL");
        Object live = server.call("N.TICKETS");
        List<Runnable> routes =
                List.of(server::crash, server::restart, () -> server.replace(module), server::crash, () -> {
                    server.restart();
                    server.nextStartWith(() -> registry -> {}).restart();
                    server.call("SAVE");
                    server.nextStartWith(module).restart();
                });
        for (Runnable route : routes) {
            route.run();
            assertEquals(live, server.call("N.TICKETS"));
        }
    }
}
