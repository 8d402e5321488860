package dev.mortise.tests.operations;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.mortise.Client;
import dev.mortise.StartupException;
import dev.mortise.api.CommandException;
import dev.mortise.server.Server;
import dev.mortise.server.config.DirectiveParser;
import dev.mortise.tests.support.ChildProcess;
import dev.mortise.tests.support.Repository;
import dev.mortise.tests.support.Sandbox;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A slip in the configuration never starts a server with other files or less protection than was meant. */
class ConfigMistakesTest {
    @AutoClose
    final Sandbox sandbox = new Sandbox();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            dbfilename dump.rdb # the snapshot                   | takes one value
            dbfilename = dump.rdb                                | takes one value
            include *.none # the rest                            | takes one value
            dir ""                                               | is empty
            save "" ""                                           | Invalid save parameters
            loadmodule ""                                        | needs a file
            replica-priorty 0                                    | is unknown
            shutdown-timout 5                                    | is unknown
            requirepass new; user default on nopass ~* +@all     | would have no effect
            requirepass new; user default on >old ~* +@all       | would have no effect
            """)
    void isRefused(String lines, String cause) {
        Path config = sandbox.file("main.conf", lines.replace("; ", "\n"));
        Served.assertHas(
                assertThrows(StartupException.class, () -> withServer(config, _ -> {}))
                        .getMessage(),
                cause);
    }

    @Test
    void aPasswordGivenAfterARewriteHolds() {
        Path config = sandbox.file("main.conf", "requirepass old");
        withServer(config, client -> client.call("CONFIG", "REWRITE"));
        withServer(config, client -> assertEquals("OK", client.callText("AUTH", "-v")), "--requirepass", "-v");
    }

    @Test
    void aRewriteDropsAPasswordThatARuleHasReplaced() {
        Path config = sandbox.file("main.conf", "requirepass old");
        withServer(config, client -> {
            client.call("ACL", "SETUSER", "default", "resetpass", ">new");
            client.call("CONFIG", "REWRITE");
        });
        withServer(config, client -> assertEquals("OK", client.callText("AUTH", "new")));
    }

    @Test
    void aRewriteKeepsThePasswordUntilTheAclFileHasTheNewOne() {
        Path config = sandbox.file("main.conf", "requirepass old\naclfile " + sandbox.file("users.acl", ""));
        withServer(config, client -> {
            client.call("ACL", "SETUSER", "default", "resetpass", ">new");
            client.call("CONFIG", "REWRITE");
        });
        withServer(config, client -> {
            assertThrows(CommandException.class, () -> client.call("AUTH", "default", "new"));
            client.call("ACL", "SETUSER", "default", "resetpass", ">new");
            client.call("ACL", "SAVE");
            client.call("CONFIG", "REWRITE");
        });
        withServer(config, client -> {
            assertThrows(CommandException.class, () -> client.call("AUTH", "default", "old"));
            assertEquals("OK", client.callText("AUTH", "new"));
        });
    }

    @Test
    void aRewriteRefusesAPasswordThatTheAclFileWouldOverride() {
        Path config = sandbox.file("main.conf", "aclfile " + sandbox.file("users.acl", "user default on nopass +@all"));
        withServer(config, client -> {
            client.call("CONFIG", "SET", "requirepass", "new");
            Served.assertHas(
                    assertThrows(CommandException.class, () -> client.call("CONFIG", "REWRITE"))
                            .getMessage(),
                    "ACL SAVE");
            client.call("ACL", "SAVE");
            client.call("CONFIG", "REWRITE");
        });
        withServer(config, client -> assertEquals("OK", client.callText("AUTH", "new")));
    }

    @Test
    void aRewriteQuotesAValueWithSpaces() {
        Path config = sandbox.file("main.conf", "");
        withServer(config, client -> client.call("CONFIG", "REWRITE"), "--masterauth", "two words");
        withServer(
                config,
                client -> assertEquals(
                        Map.of("masterauth", "two words"), client.callText("CONFIG", "GET", "masterauth")));
    }

    @Test
    void aFileNameBeyondAsciiNeedsNoLocale() {
        ChildProcess server =
                sandbox.run("sh", "-c", "LC_ALL=C \"$0\" \"$(printf 'caf\\303\\251')\"", Repository.LAUNCHER);
        assertEquals(1, server.awaitExit());
        Served.assertHas(server.output(), "café does not exist");
    }

    private static void withServer(Path config, Consumer<Client> action, String... options) {
        Server server = Server.embedded(
                DirectiveParser.parse(Stream.concat(Stream.of(config.toString()), Stream.of(options))
                        .toList()),
                List.of(),
                InstantSource.system());
        try (Client client = server.newClient()) {
            server.serve();
            action.accept(client);
        } finally {
            server.close();
        }
    }
}
