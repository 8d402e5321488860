package dev.mortise.server;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.mortise.api.InfoFields;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The memory and the time that the whole process has taken, where the system tells it as Linux does. */
final class ProcessUsage {
    private static final Pattern RESIDENT = Pattern.compile("(?m)^VmRSS:\\s*(\\d+) kB$");

    /** The 14th and 15th fields, in hundredths of a second. The second is the program's name in parentheses. */
    private static final Pattern TIMES = Pattern.compile("(?s).*\\)(?: \\S+){11} (\\d+) (\\d+) ");

    private ProcessUsage() {}

    static OptionalLong residentBytes() {
        Matcher line = RESIDENT.matcher(read("status"));
        return line.find() ? OptionalLong.of(1024 * Long.parseLong(line.group(1))) : OptionalLong.empty();
    }

    static void describeProcessorTime(InfoFields info) {
        Matcher times = TIMES.matcher(read("stat"));
        if (times.lookingAt()) {
            info.add("used_cpu_sys", BigDecimal.valueOf(Long.parseLong(times.group(2)), 2));
            info.add("used_cpu_user", BigDecimal.valueOf(Long.parseLong(times.group(1)), 2));
        }
    }

    private static String read(String name) {
        // Not a channel, which an interrupt of an embedding thread would close.
        try (InputStream file = new FileInputStream("/proc/self/" + name)) {
            return new String(file.readAllBytes(), US_ASCII);
        } catch (IOException otherSystem) {
            return "";
        }
    }
}
