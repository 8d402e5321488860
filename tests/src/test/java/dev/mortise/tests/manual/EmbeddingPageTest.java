package dev.mortise.tests.manual;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mortise.Mortise;
import dev.mortise.api.Bytes;
import dev.mortise.tests.support.FromManual;
import dev.mortise.tests.support.Manual.Block;
import dev.mortise.tests.support.Sandbox;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The Java that a host of the library writes. */
class EmbeddingPageTest {
    @AutoClose
    final Sandbox sandbox = new Sandbox();

    private Object run(Mortise db, String statements) throws Exception {
        return Snippet.run(sandbox, "Mortise db", db, statements);
    }

    @Test
    void callsReturnWhatTheirCommentsSay(@FromManual("embedding.md: try (Mortise") Block code) throws Exception {
        Path data = sandbox.directory().resolve("data");
        String plain = code.with("\"data\"", "\"" + data + "\"").with("6379", 0).text();
        String checked = plain.replaceAll("(db\\.call\\(.*\\)); +// (.*)", "assertEquals($2, $1);");
        assertNotEquals(plain, checked);

        Snippet.implement(sandbox, Runnable.class, "public void run() {\n" + checked + "}")
                .run();
        assertTrue(Files.isDirectory(data.resolve("appendonlydir")));
    }

    @Test
    void aSubscriberTakesAMessage(@FromManual("embedding.md: db.call(\"SUBSCRIBE\"") Block code) throws Exception {
        Block published =
                code.with("Message message", "db.newClient().call(\"PUBLISH\", \"news\", \"hi\"); Message message");
        assertEquals(
                Bytes.of("hi"),
                run(sandbox.embedded(Mortise.builder()), published.text() + "return message.payload();"));
    }

    @Test
    void functionsReachTheValues(@FromManual("embedding.md: int size") Block code) throws Exception {
        Mortise db = sandbox.embedded(Mortise.builder());
        db.call("ZADD", "board", 1, "ada", 2, "bruno");
        db.call("MSET", "a", 1, "b", 2);

        assertEquals(2, run(db, code.text() + "return size;"));
        assertEquals(List.of("bruno", "ada"), db.callText("ZRANGE", "board", 0, -1));
        assertEquals(0L, db.call("EXISTS", "a", "b"));
    }
}
