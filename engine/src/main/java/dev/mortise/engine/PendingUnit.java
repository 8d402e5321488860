package dev.mortise.engine;

import dev.mortise.api.spi.Request;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The commands of a running transaction or script. They wait here, so that no log ever holds a part of one. */
final class PendingUnit implements ChangeLog {
    private static final Request MULTI = Request.of("MULTI");
    private static final Request EXEC = Request.of("EXEC");
    private static final int OVERHEAD = 100;

    private record Entry(int database, Request command, boolean changesData) {}

    private List<Entry> entries = new ArrayList<>();
    private int changeCount;
    private long bytes;

    @Override
    public void append(int database, Request command) {
        add(new Entry(database, command, true));
        changeCount++;
    }

    /** Adds a command that only replicas get. */
    void relay(int database, Request command) {
        add(new Entry(database, command, false));
    }

    private void add(Entry entry) {
        entries.add(entry);
        bytes += OVERHEAD + entry.command.span();
    }

    @Override
    public void endUnit() {}

    int changeCount() {
        return changeCount;
    }

    long bytes() {
        return bytes;
    }

    /** Several commands go between {@code MULTI} and {@code EXEC}, so that Redis replays them as one too. */
    void writeTo(@Nullable ChangeLog log, boolean withRelayed) {
        int count = withRelayed ? entries.size() : changeCount;
        if (log == null || count == 0) {
            return;
        }
        if (count > 1) {
            log.append(entries.getFirst().database, MULTI);
        }
        for (Entry entry : entries) {
            if (withRelayed || entry.changesData) {
                log.append(entry.database, entry.command);
            }
        }
        if (count > 1) {
            log.append(entries.getLast().database, EXEC);
        }
        log.endUnit();
    }

    void clear() {
        if (bytes > 0) {
            entries = new ArrayList<>();
            bytes = changeCount = 0;
        }
    }
}
