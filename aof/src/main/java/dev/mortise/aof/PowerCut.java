package dev.mortise.aof;

import dev.mortise.api.Bytes;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/**
 * Tells the marks of a power cut from other damage.
 *
 * <p>A disk takes the sectors of unsynced writes in any order, so a cut can leave zeros with later bytes behind them. Nothing
 * there was promised to last. The same zeros in bytes that had been synced are damage, and a later batch's header shows that.
 */
public final class PowerCut {
    private static final int SECTOR_SIZE = 512;

    private static final byte[] BLANK_SECTOR = new byte[SECTOR_SIZE];

    private PowerCut() {}

    /** Counts the whole sectors of zeros among bytes that go at an offset of a file. */
    static int countBlankSectors(Bytes bytes, long offset) {
        int count = 0;
        for (int at = Math.floorMod(-offset, SECTOR_SIZE); at <= bytes.length() - SECTOR_SIZE; at += SECTOR_SIZE) {
            count += bytes.get(at) == 0 && bytes.slice(at, at + SECTOR_SIZE).isAt(BLANK_SECTOR, 0) ? 1 : 0;
        }
        return count;
    }

    /**
     * Whether the batch at an offset has a sector that was never written, and nothing after it says that it had been synced.
     *
     * @param rest the file from that offset on
     */
    public static boolean explainsDamage(InputStream rest, long offset) throws IOException {
        InputStream in = new BufferedInputStream(rest);
        long holes = 0;
        boolean inDamagedBatch = true;
        boolean sectorIsBlank = true;
        long at = offset;
        for (int next = in.read(); next >= 0; next = in.read(), at++) {
            BatchHeader header = next == '#' ? peekHeader(in) : null;
            if (header != null && at == offset) {
                holes = -header.blankSectors(); // Those were written as zeros.
                header = null;
            }
            if (header != null && at - header.unsyncedBefore() > offset) {
                return false;
            }
            inDamagedBatch &= header == null;
            sectorIsBlank &= next == 0;
            if ((at + 1) % SECTOR_SIZE == 0) {
                holes += sectorIsBlank && inDamagedBatch ? 1 : 0;
                sectorIsBlank = true;
            }
        }
        return holes > 0;
    }

    private static @Nullable BatchHeader peekHeader(InputStream afterFirstByte) throws IOException {
        byte[] line = new byte[BatchHeader.SIZE - 2];
        afterFirstByte.mark(line.length);
        afterFirstByte.readNBytes(line, 1, line.length - 1);
        afterFirstByte.reset();
        return BatchHeader.parseFields(Bytes.wrap(line));
    }
}
