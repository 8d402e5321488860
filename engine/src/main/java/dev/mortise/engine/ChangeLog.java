package dev.mortise.engine;

import dev.mortise.api.spi.Request;

/** Takes the commands that, replayed in order, repeat every change. It is called under the engine's lock. */
public interface ChangeLog {
    void append(int database, Request command);

    /** Says that what has been appended is whole: the log may be cut here, and nowhere in between. */
    void endUnit();

    /** A number that grows with each append. A reply may be sent once the log is safe up to it. */
    long position();
}
