package dev.mortise.engine.keyspace;

import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * The 24 bits in which a record remembers its use, as Redis has them. By recency they are a clock in seconds, which wraps around after
 * 194 days. By frequency they are the minute of the last use, and a counter that grows logarithmically and decays.
 */
public final class Usage {
    /** In place of the time, for a change that is no use of the key. */
    public static final long NO_USE = -1;

    static final int MASK = (1 << 24) - 1;

    private static final int MAX_COUNT = 255;
    private static final int MINUTE_MASK = 0xFFFF;

    /** Lets a new key outlive those that nobody has asked for. */
    private static final int FIRST_COUNT = 5;

    private final RandomGenerator random = new SplittableRandom();
    private boolean byFrequency;
    private int logFactor;
    private int decayMinutes;

    public boolean isByFrequency() {
        return byFrequency;
    }

    public void setByFrequency(boolean value) {
        byFrequency = value;
    }

    public void setLogFactor(int value) {
        logFactor = value;
    }

    public void setDecayMinutes(int value) {
        decayMinutes = value;
    }

    /** The stamp of a record that is being written. */
    public int stamp(@Nullable RedisObject old, long now) {
        if (old != null && (byFrequency || now == NO_USE)) {
            return old.stamp();
        }
        return byFrequency ? counted(FIRST_COUNT, now) : clock(now);
    }

    /** Notes a use of the key. */
    public void touch(RedisObject object, long now) {
        object.setStamp(byFrequency ? counted(raised(frequency(object, now)), now) : clock(now));
    }

    private int raised(int count) {
        double odds = (double) Math.max(0, count - FIRST_COUNT) * logFactor + 1;
        return count < MAX_COUNT && random.nextDouble() * odds < 1 ? count + 1 : count;
    }

    public int frequency(RedisObject object, long now) {
        int idleMinutes = (minute(now) - (object.stamp() >> Byte.SIZE)) & MINUTE_MASK;
        return Math.max(0, (object.stamp() & MAX_COUNT) - (decayMinutes == 0 ? 0 : idleMinutes / decayMinutes));
    }

    public long idleSeconds(RedisObject object, long now) {
        // A command may have stamped it by a clock that was read a moment later.
        return Math.max(0, ((clock(now) + 1 - object.stamp()) & MASK) - 1);
    }

    /** Takes whichever of the two is being tracked, unless it is negative. */
    public void restore(RedisObject object, long idleSeconds, long frequency, long now) {
        if (byFrequency && frequency >= 0) {
            object.setStamp(counted((int) frequency, now));
        } else if (!byFrequency && idleSeconds >= 0) {
            object.setStamp(clock(now - 1000 * Math.min(idleSeconds, Math.min(MASK - 1, now / 1000))));
        }
    }

    private static int counted(int count, long now) {
        return minute(now) << Byte.SIZE | count;
    }

    private static int minute(long now) {
        return (int) (now / 60_000) & MINUTE_MASK;
    }

    private static int clock(long now) {
        return (int) (now / 1000) & MASK;
    }
}
