package dev.mortise.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.OutputStream;
import java.io.PrintStream;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import org.jspecify.annotations.Nullable;

/** Puts the time before each message. The logger's own dates load all the JDK's locales, which takes a tenth of a start. */
final class TimedLog extends PrintStream {
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSS ");

    TimedLog(OutputStream target) {
        super(target, true, UTF_8);
    }

    @Override
    public void println(@Nullable String message) {
        super.println(TIME.format(LocalDateTime.now(ZoneId.systemDefault())) + message);
    }
}
