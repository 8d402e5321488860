package dev.mortise.engine;

import dev.mortise.api.spi.Request;
import org.jspecify.annotations.Nullable;

/** Takes the commands that, replayed in order, repeat every change. It is called under the engine's lock. */
public interface ChangeLog {
    void append(int database, Request command);

    /** Says that what has been appended is whole: the log may be cut here, and nowhere in between. */
    void endUnit();

    /** Passes everything to the logs that there are, and is null if there is none. */
    static @Nullable ChangeLog both(@Nullable ChangeLog first, @Nullable ChangeLog second) {
        if (first == null || second == null) {
            return first == null ? second : first;
        }
        return new ChangeLog() {
            @Override
            public void append(int database, Request command) {
                first.append(database, command);
                second.append(database, command);
            }

            @Override
            public void endUnit() {
                first.endUnit();
                second.endUnit();
            }
        };
    }

    /** A log that replies wait for. */
    interface Durable extends ChangeLog {
        /** A number that grows with each append. A reply may be sent once the log is safe up to it. */
        long position();
    }
}
