package dev.mortise.aof;

import dev.mortise.api.Bytes;
import dev.mortise.api.spi.Request;
import dev.mortise.resp.RespWriter;

/** Collects commands as one checksummed batch, which a replay applies whole or not at all. */
public final class AofBatch {
    private static final byte[] HEADER_ROOM = new byte[BatchHeader.SIZE];

    private final RespWriter out = new RespWriter();
    private int database;

    public AofBatch() {
        clear();
    }

    /** Adds a command. A batch starts with its own {@code SELECT}, so it depends on nothing before it. */
    public void append(int databaseNumber, Request command) {
        int start = out.position();
        try {
            if (databaseNumber != database) {
                out.request(Request.of("SELECT", databaseNumber));
            }
            out.request(command);
            database = databaseNumber;
        } catch (RuntimeException | OutOfMemoryError e) {
            out.rewind(start); // Half a command would make the whole log unreadable.
            throw e;
        }
    }

    /** The bytes of the commands so far. */
    public int size() {
        return out.position() - BatchHeader.SIZE;
    }

    /**
     * Returns the batch with its header, valid until the next change.
     *
     * @param offset where in its file it goes
     * @param unsyncedBefore how many of the bytes before that are not yet synced
     */
    public Bytes seal(long offset, long unsyncedBefore) {
        BatchHeader.of(Bytes.wrap(out.array(), BatchHeader.SIZE, size()), offset, unsyncedBefore)
                .writeTo(out.array(), 0);
        return Bytes.wrap(out.array(), 0, out.position());
    }

    public void clear() {
        out.clear();
        out.raw(HEADER_ROOM, 0, HEADER_ROOM.length);
        database = -1;
    }
}
