package dev.mortise.tests.manual;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mortise.Mortise;
import dev.mortise.examples.NewTypeModule;
import dev.mortise.tests.support.FromManual;
import dev.mortise.tests.support.Manual.Block;
import dev.mortise.tests.support.RespClient;
import dev.mortise.tests.support.Sandbox;
import dev.mortise.tests.support.Terminal;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The manual's command lines for one server and for its files. */
class CommandLinesTest {
    @AutoClose
    final Sandbox sandbox = new Sandbox();

    private final Terminal terminal = new Terminal(sandbox);

    @Test
    void theReadmeGivesTheRepliesShown(
            @FromManual("README.md: bin/mortise") Block start, @FromManual("README.md: $ redis-cli") Block session) {
        terminal.serve(start.text());
        terminal.follow(session);
    }

    @Test
    void aScriptCallsAUsersCommand(@FromManual("scripting.md: $ redis-cli") Block session) {
        Mortise db = sandbox.own(Mortise.builder()
                .module(new NewTypeModule())
                .port(terminal.port())
                .start());
        terminal.follow(session);
        assertEquals(List.of(7L), db.call("NTRANGE", "numbers", 0, -1));
    }

    @Test
    void optionsComeAfterTheConfigFile(@FromManual("configuration.md: bin/mortise") Block usage) throws IOException {
        Files.writeString(terminal.directory().resolve("my.conf"), "timeout 100\nmaxclients 50\n");
        terminal.serve(usage.with("[CONFIG-FILE]", "my.conf")
                .with("[--NAME VALUE...]...", "--timeout 200")
                .text());

        RespClient client = sandbox.connect(terminal.port());
        assertEquals(List.of("timeout", "200"), client.call("CONFIG", "GET", "timeout"));
        assertEquals(List.of("maxclients", "50"), client.call("CONFIG", "GET", "maxclients"));
    }

    @Test
    void theShopUserHasOnlyItsKeys(@FromManual("security.md: ACL SETUSER") Block rules) {
        int port = sandbox.embedded(Mortise.builder()).port();
        RespClient admin = sandbox.connect(port);
        rules.text().lines().forEach(line -> admin.ok((Object[]) line.split(" ", -1)));

        RespClient shop = sandbox.connect(port);
        assertTrue(shop.error("GET", "cart:1").startsWith("NOAUTH"));
        shop.ok("AUTH", "shop", "secret");
        shop.ok("SET", "cart:1", "tea");
        assertEquals(0, shop.integer("STRLEN", "price:tea"));
        assertEquals(0, shop.integer("PUBLISH", "orders", "tea"));
        assertTrue(shop.error("SET", "price:tea", 0).startsWith("NOPERM"));
        assertTrue(shop.error("FLUSHALL").startsWith("NOPERM"));
    }

    @Test
    void theToolsTakeTheirOptions(@FromManual("tools.md: bin/mortise") Block usage) {
        saveDump();
        terminal.follow(usage.with("[", "")
                .with("]", "")
                .with("PATH", "dump.rdb")
                .with(" N", " 1")
                .with("OUTPUT", "old.rdb")
                .with("RELEASE", "redis-6.2"));
        assertTrue(Files.exists(terminal.directory().resolve("old.rdb")));
    }

    @Test
    void inspectStartsWithTheTableShown(@FromManual("tools.md: $ bin/mortise inspect") Block session) {
        saveDump();
        Terminal.Command inspect = Terminal.commands(session).getFirst();
        String output = terminal.run(inspect.line());
        assertTrue(withoutSizes(output).startsWith(withoutSizes(inspect.shown())), output);
    }

    /** They change with the layout of a type. */
    private static String withoutSizes(String table) {
        return table.replaceAll(" +\\d+  \"", " \"");
    }

    private void saveDump() {
        try (Mortise db = Mortise.builder().directory(terminal.directory()).start()) {
            for (int n = 0; n < 1000; n++) {
                db.call("ZADD", "orders", n, "order:" + n);
            }
            db.call("MSET", "greeting", "x".repeat(500), "small", 1);
            db.call("SAVE");
        }
    }
}
