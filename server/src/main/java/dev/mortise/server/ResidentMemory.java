package dev.mortise.server;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The memory that the whole process holds, where the system tells it as Linux does. */
final class ResidentMemory {
    private static final Pattern RESIDENT = Pattern.compile("(?m)^VmRSS:\\s*(\\d+) kB$");

    private ResidentMemory() {}

    static OptionalLong bytes() {
        // Not a channel, which an interrupt of an embedding thread would close.
        try (InputStream status = new FileInputStream("/proc/self/status")) {
            Matcher line = RESIDENT.matcher(new String(status.readAllBytes(), US_ASCII));
            return line.find() ? OptionalLong.of(1024 * Long.parseLong(line.group(1))) : OptionalLong.empty();
        } catch (IOException otherSystem) {
            return OptionalLong.empty();
        }
    }
}
