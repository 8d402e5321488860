package dev.mortise.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mortise.tests.support.ChildProcess;
import dev.mortise.tests.support.Repository;
import dev.mortise.tests.support.Resp;
import dev.mortise.tests.support.RespClient;
import dev.mortise.tests.support.Sandbox;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class FullHeapTest {
    @AutoClose
    final Sandbox sandbox = new Sandbox();

    @Test
    void writesAreRefusedWhileReadsDeletesAndSavesGoOn() {
        int port = Sandbox.freePort();
        ChildProcess server = sandbox.run("env", "MORTISE_JAVA_OPTIONS=-Xmx96m", Repository.LAUNCHER, "--port", port);
        assertTrue(server.becomesReady(), server::output);
        RespClient client = sandbox.connect(port);
        client.integer("PFADD", "visitors", "a", "b");
        String value = "v".repeat(4000);
        int count = 0;
        while (client.call("SET", count, value).equals(Resp.OK)) {
            count++;
        }
        assertTrue(client.error("SET", "one more", value).startsWith("OOM"));
        assertEquals(value, client.text("GET", 0));
        String uncounted = client.text("GET", "visitors");
        assertEquals(2, client.integer("PFCOUNT", "visitors"));
        assertEquals(uncounted, client.text("GET", "visitors"));
        client.ok("SAVE");
        assertEquals(
                count / 2,
                client.integer(Stream.concat(
                                Stream.of("DEL"), IntStream.range(0, count / 2).boxed())
                        .toArray()));
        client.ok("SET", "one more", value);
        assertEquals(0, server.terminate());
    }
}
