package dev.mortise.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mortise.Mortise;
import dev.mortise.tests.support.Contents;
import dev.mortise.tests.support.Peer;
import dev.mortise.tests.support.RespClient;
import dev.mortise.tests.support.Sandbox;
import dev.mortise.tests.support.ServerProcess;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a peer can log, beyond the commands that the differential families draw. */
@ParameterizedClass
@EnumSource(Peer.class)
class PeerLogsTest {
    /** Other types, cluster mode,  and one command that is logged as a deletion. */
    private static final Pattern ABSENT = Pattern.compile("(?i)ar.*|v(add|rem|setattr)|trimslots|cluster.*|migrate");

    @AutoClose
    final Sandbox sandbox = new Sandbox();

    private final Peer peer;
    private final ServerProcess server;
    private final RespClient client;

    PeerLogsTest(Peer peer) {
        this.peer = peer;
        server = sandbox.peer(peer, sandbox.directory(), "--save", "", "--appendonly", "yes");
        client = server.client();
    }

    private Mortise.Builder takeOver() {
        assertEquals(0, server.terminate());
        return Mortise.builder().directory(server.directory()).set("save", "");
    }

    @Test
    void everyWriteCommandOfItsTableIsKnownOrListedAsAbsent() {
        RespClient mortise = sandbox.connect(sandbox.embedded(Mortise.builder()).port());
        List<?> known = mortise.list("COMMAND", "LIST");
        List<?> writes = client.list("COMMAND", "LIST", "FILTERBY", "ACLCAT", "write");
        assertTrue(writes.size() > 100);
        assertEquals(
                List.of(),
                writes.stream()
                        .filter(name -> !known.contains(name)
                                && !ABSENT.matcher((String) name).matches())
                        .toList());
    }

    @Test
    void rarerWritesAreReplayed() {
        Stream.of(
                        "SET a 1",
                        "SET a 2 IFEQ 1",
                        "SET gone 1",
                        "DELIFEQ gone 1",
                        "MSETEX 2 b 1 c 2 NX EX 9999",
                        "PFADD p x",
                        "PFDEBUG TODENSE p",
                        "HSETEX h NX EX 9999 FIELDS 1 f 1",
                        "HINCRBY h f 1",
                        "HINCRBYFLOAT h f 0.5",
                        "XADD s 1 f v",
                        "XGROUP CREATE s g 0",
                        "XREADGROUP GROUP g c STREAMS s >",
                        "XREADGROUP GROUP g d CLAIM 0 STREAMS s >")
                .forEach(command -> client.call((Object[]) command.split(" ")));
        client.ok("RESTORE-ASKING", "migrated", 0, client.text("DUMP", "a"));
        Map<String, Object> live = Contents.ofDatabase(client);
        Contents.assertSame(
                live,
                Contents.ofDatabase(sandbox.connect(sandbox.embedded(takeOver()).port())));
    }

    @ParameterizedTest
    @ValueSource(strings = {"yes", "no"})
    void functionLibrariesGoThereAndBack(String preamble) {
        Stream.of("flushed", "restored").forEach(this::loadLibrary);
        client.ok("FUNCTION", "DELETE", "flushed");
        String payload = client.text("FUNCTION", "DUMP");
        loadLibrary("flushed");
        client.ok("FUNCTION", "RESTORE", payload, "FLUSH");
        Stream.of("loaded", "deleted").forEach(this::loadLibrary);

        try (Mortise mortise =
                takeOver().port(0).set("aof-use-rdb-preamble", preamble).start()) {
            RespClient ours = sandbox.connect(mortise.port());
            assertTrue(ours.error("FUNCTION", "LOAD", "#!lua name=unchecked\n").contains("No functions registered"));
            ours.rewriteLog();
            ours.ok("FUNCTION", "DELETE", "deleted");
        }
        RespClient back =
                sandbox.peer(peer, server.directory(), "--appendonly", "yes").client();
        assertEquals(2, back.list("FUNCTION", "LIST").size());
        assertEquals("restored", back.text("FCALL", "restored", 0));
        assertEquals("loaded", back.text("FCALL", "loaded", 0));
    }

    private void loadLibrary(String name) {
        client.text(
                "FUNCTION",
                "LOAD",
                "#!lua \"n\\x61me=X\"\nredis.register_function('X', function() return 'X' end)".replace("X", name));
    }
}
