package dev.mortise.tests.manual;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mortise.api.CommandException;
import dev.mortise.api.RedisModule;
import dev.mortise.testkit.TestServer;
import dev.mortise.tests.modules.Contracts;
import dev.mortise.tests.support.Await;
import dev.mortise.tests.support.FromManual;
import dev.mortise.tests.support.Manual.Block;
import dev.mortise.tests.support.Repository;
import dev.mortise.tests.support.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.platform.engine.discovery.DiscoverySelectors;

/** The Java that the author of a module writes. Each test supplies the rest of the module around the page's lines. */
class AuthorPagesTest {
    @AutoClose
    final Sandbox sandbox = new Sandbox();

    private RedisModule module(String members, String registrations) throws ReflectiveOperationException {
        return Snippet.implement(
                sandbox,
                RedisModule.class,
                members + "public void register(Registry registry) {\n" + registrations + "}");
    }

    private TestServer start(String members, String registrations) throws ReflectiveOperationException {
        RedisModule module = module(members, registrations);
        return sandbox.own(TestServer.start(() -> module));
    }

    private static void assertExcerpt(String excerpt, Path source) throws IOException {
        assertTrue(Files.readString(source).contains(excerpt), () -> source + " lacks\n" + excerpt);
    }

    @Test
    void theTypeIsThatOfNewType(@FromManual("types.md: static final DataType") Block code) throws IOException {
        assertExcerpt(code.text().indent(4), Repository.NEW_TYPE_SOURCE);
    }

    @Test
    void theContractIsThatOfTheCart(@FromManual("testing.md: class CartTest") Block code) throws IOException {
        assertExcerpt(
                code.with("\n}\n", "\n").text(),
                Repository.ROOT.resolve("examples/src/test/java/dev/mortise/examples/CartTest.java"));
    }

    @Test
    void theTestWithAServerPasses(@FromManual("testing.md: @WithMortise") Block code) throws ClassNotFoundException {
        Class<?> test = Snippet.compile(sandbox, "JobsTest", code.text());
        assertEquals(Map.of(), Contracts.failures(DiscoverySelectors.selectClass(test), sandbox.directory()));
    }

    @Test
    void declarationsCheckTheArguments(@FromManual("types.md: registry.write") Block code) throws Exception {
        TestServer server =
                start("", code.with("...", "call.reply().integer(1);").text());

        assertEquals(1L, server.call("NTINSERT", "k", 1, 2));
        assertThrows(CommandException.class, () -> server.call("NTINSERT", "k", "one"));
        assertThrows(CommandException.class, () -> server.call("NTLEN", "k", 1));
    }

    @Test
    void aHandlerWaitsForItsKey(@FromManual("types.md: Gate gate") Block code) throws Exception {
        TestServer server = start("""
                static class Gate { long passed; long pass() { return ++passed; } }
                static final DataType<Gate> TYPE =
                        DataType.of("gate-type", Gate::new).memory(gate -> 24).codec(KryoCodec.of(Gate.class));
                """, """
                registry.type(TYPE);
                registry.write("OPEN").key("key").run(call ->
                        call.reply().integer(call.keys().writeOrCreate(call.args().next(), TYPE).passed));
                registry.write("PASS").key("key").run(call -> {
                    Bytes key = call.args().next();
                    long timeoutMillis = 1000;
                """ + code.text() + "});");

        CompletableFuture<Object> waiter = CompletableFuture.supplyAsync(() -> server.call("PASS", "gate"));
        Await.until(
                "it waits", () -> server.callText("INFO", "clients").toString().contains("blocked_clients:1"));
        server.call("OPEN", "gate");
        assertEquals(1L, waiter.join());
    }

    @Test
    void aSettingShowsInInfo(@FromManual("types.md: Supplier<Integer>") Block code) throws Exception {
        TestServer server = start("", code.text());

        server.call("CONFIG", "SET", "cart-max-items", 7);
        assertTrue(server.callText("INFO", "cart").toString().contains("cart_max_items:7"));
    }

    @Test
    void aDerivedCodecMigratesThroughItsChain(
            @FromManual("kryo.md: static final DataType") Block type, @FromManual("kryo.md: KryoCodec.of") Block chain)
            throws Exception {
        TestServer server = start("static class Cart { List<String> lines = new ArrayList<>(); }" + type.text(), """
                registry.type(TYPE);
                registry.write("FILL").key("key").run(call ->
                        call.reply().bool(call.keys().writeOrCreate(call.args().next(), TYPE).lines.add("tea")));
                """);
        server.call("FILL", "cart");

        RedisModule later = module(
                """
                record CartV0(List<String> lines) {}
                record CartV1(int count) { static CartV1 from(CartV0 old) { return new CartV1(old.lines.size()); } }
                record Cart(long cents) { static Cart from(CartV1 old) { return new Cart(99L * old.count); } }
                """
                        + type.with("Cart::new", "() -> new Cart(0)")
                                .with("cart.lines.size()", 0)
                                .with("KryoCodec.of(Cart.class)", chain.text())
                                .text(),
                """
                registry.type(TYPE);
                registry.read("CENTS").key("key").run(call ->
                        call.reply().integer(call.keys().read(call.args().next(), TYPE).cents));
                """);
        server.replace(() -> later);
        assertEquals(99L, server.call("CENTS", "cart"));
    }

    @Test
    void stateSurvivesAFlushAndACrash(@FromManual("modules.md: registry.state") Block code) throws Exception {
        TestServer server = start("""
                static class Ids { long last; }
                static final DataType<Ids> IDS =
                        DataType.of("ticket-id", Ids::new).memory(ids -> 24).codec(KryoCodec.of(Ids.class));
                """, code.text());

        assertEquals(1L, server.call("TICKET.NEXT"));
        server.call("FLUSHALL");
        server.crash();
        assertEquals(1L, server.call("TICKET.LAST"));
    }

    @Test
    void aHandlerInvokesACommand(@FromManual("modules.md: long visits") Block code) throws Exception {
        TestServer server = start(
                "", "registry.write(\"VISIT\").run(call -> {" + code.text() + "call.reply().integer(visits); });");

        assertEquals(1L, server.call("VISIT"));
        assertEquals("1", server.callText("GET", "visits"));
    }

    @Test
    void aTimerAndAListenerCleanUp(@FromManual("modules.md: registry.every") Block code) throws Exception {
        TestServer server = start("", code.text());
        server.call("MSET", "recent", 1, "ada", 1);
        server.call("SADD", "sessions", "ada");

        server.call("DEL", "ada");
        assertEquals(0L, server.call("SCARD", "sessions"));
        server.advance(Duration.ofMinutes(1));
        assertNull(server.call("GET", "recent"));
    }
}
