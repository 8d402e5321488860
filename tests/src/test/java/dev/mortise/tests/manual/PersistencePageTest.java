package dev.mortise.tests.manual;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mortise.Mortise;
import dev.mortise.tests.support.Directories;
import dev.mortise.tests.support.FromManual;
import dev.mortise.tests.support.Manual.Block;
import dev.mortise.tests.support.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Reads a log as a stranger would, knowing only what the manual says of its format. */
class PersistencePageTest {
    @AutoClose
    final Sandbox sandbox = new Sandbox();

    @Test
    void aBatchFollowsTheLineShown(@FromManual("persistence.md: #M1") Block layout) throws IOException {
        Path directory = sandbox.directory();
        sandbox.embedded(Mortise.builder().directory(directory)).call("SET", "k", "v");
        String log = Files.readString(Directories.onlyFile(directory, ".incr.aof"), ISO_8859_1);

        // Each run of a letter becomes a group with that letter's name.
        Matcher line = Pattern.compile(layout.text().strip().replaceAll("([a-z])\\1{7}", "(?<$1>[0-9a-f]{8})"))
                .matcher(log);
        assertTrue(line.lookingAt(), log);
        String batch = log.substring(line.end(), line.end() + Integer.parseInt(line.group("l"), 16));
        assertTrue(batch.contains("SELECT") && batch.endsWith("v\r\n"), batch);
        assertEquals(checksum(batch), line.group("c"));
        assertEquals(checksum(log.substring(0, line.start("h"))), line.group("h"));
    }

    private static String checksum(String bytes) {
        CRC32C crc = new CRC32C();
        crc.update(bytes.getBytes(ISO_8859_1));
        return "%08x".formatted(crc.getValue());
    }
}
