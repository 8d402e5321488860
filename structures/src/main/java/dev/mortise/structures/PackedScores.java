package dev.mortise.structures;

import dev.mortise.api.Bytes;
import java.util.Objects;
import java.util.function.ObjDoubleConsumer;

/**
 * {@link ScoredMembers} in one run of bytes: a small set, or a leaf of a {@link ScoreTree}. Finding a member takes linear time.
 *
 * <pre>
 * count (4) | for each entry: score (8), length of the members up to and with this one (4) | spare | members, last first
 * </pre>
 */
public final class PackedScores implements ScoredMembers {
    private static final int HEADER_SIZE = Integer.BYTES;
    private static final int SLOT_SIZE = Double.BYTES + Integer.BYTES;
    private static final Bytes NO_ENTRIES = Bytes.wrap(new byte[HEADER_SIZE]);

    private byte[] array;
    private int start;
    private int end;
    private boolean writable;

    private PackedScores(byte[] array, int start, int end, boolean writable) {
        this.array = array;
        this.start = start;
        this.end = end;
        this.writable = writable;
    }

    /** A new set with no members. */
    public static PackedScores empty() {
        return view(NO_ENTRIES);
    }

    /** Looks at what {@link #bytes} gave. The first change copies them. */
    public static PackedScores view(Bytes bytes) {
        return new PackedScores(bytes.array(), bytes.offset(), bytes.offset() + bytes.length(), false);
    }

    /** Works in place on a page, of which zeros are an empty one, for as long as the entries fit. */
    static PackedScores inPage(byte[] page) {
        return new PackedScores(page, 0, page.length, true);
    }

    byte[] array() {
        return array;
    }

    /** The entries without spare room, valid until the next change. */
    public Bytes bytes() {
        if (usedBytes() < end - start) {
            return resized(usedBytes()).bytes();
        }
        return Bytes.wrap(array, start, end - start);
    }

    /** The length of {@link #bytes}. */
    public int usedBytes() {
        return HEADER_SIZE + SLOT_SIZE * size() + lengthBefore(size());
    }

    /** What an entry adds to {@link #usedBytes}. */
    public static int bytesFor(Bytes member) {
        return SLOT_SIZE + member.length();
    }

    private boolean hasRoomFor(Bytes member) {
        return bytesFor(member) <= end - start - usedBytes();
    }

    @Override
    public int size() {
        return LittleEndian.getInt(array, start);
    }

    double scoreAt(int index) {
        return Double.longBitsToDouble(LittleEndian.getLong(array, slot(index)));
    }

    Bytes memberAt(int index) {
        int upTo = lengthBefore(index + 1);
        return Bytes.wrap(array, end - upTo, upTo - lengthBefore(index));
    }

    private int slot(int index) {
        return start + HEADER_SIZE + SLOT_SIZE * index;
    }

    private int lengthBefore(int index) {
        return index == 0 ? 0 : LittleEndian.getInt(array, slot(index) - Integer.BYTES);
    }

    @Override
    public double score(Bytes member) {
        int index = rank(member);
        return index == ABSENT ? Double.NaN : scoreAt(index);
    }

    @Override
    public int rank(Bytes member) {
        byte[] bytes = array;
        int length = member.length();
        // Members tend to share their start, so most are told apart by their last four bytes.
        int tail = 0;
        int mask = 0;
        for (int at = Math.max(0, length - Integer.BYTES); at < length; at++) {
            tail = tail >>> Byte.SIZE | member.get(at) << 24;
            mask = mask >>> Byte.SIZE | 0xFF << 24;
        }
        int before = 0;
        for (int index = 0, count = size(), at = slot(0) + Double.BYTES; index < count; index++, at += SLOT_SIZE) {
            int upTo = LittleEndian.getInt(bytes, at);
            int difference = (upTo - before - length)
                    | ((LittleEndian.getInt(bytes, end - before - Integer.BYTES) & mask) ^ tail);
            if (difference == 0 && member.isAt(bytes, end - upTo)) {
                return index;
            }
            before = upTo;
        }
        return ABSENT;
    }

    /** The first entry from an index on whose member has a hash, as far as a {@link HashIndex} keeps it. */
    int nextWithHash(int from, int hash) {
        for (int index = from, before = lengthBefore(from), count = size(); index < count; index++) {
            int upTo = lengthBefore(index + 1);
            if (HashIndex.cannotTellApart(hash, SeededHash.of(array, end - upTo, upTo - before))) {
                return index;
            }
            before = upTo;
        }
        return ABSENT;
    }

    @Override
    public int countBefore(double score, Bytes member) {
        int count = size();
        int last = -1;
        for (int width = count + 1; width > 1; width -= width >> 1) {
            last += (width >> 1) & Scores.maskIfBelow(scoreAt(last + (width >> 1)), score);
        }
        int below = last + 1;
        return below < count && scoreAt(below) == score ? countAmongTies(below, score, member) : below;
    }

    private int countAmongTies(int firstTie, double score, Bytes member) {
        int low = firstTie;
        int high = size();
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (scoreAt(middle) == score && memberAt(middle).compareTo(member) < 0) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    @Override
    public ScoreCursor at(int rank) {
        return new ScoreCursor(this, this, Objects.checkIndex(rank, size()), rank);
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    public double put(Bytes member, double score) {
        int index = rank(member);
        double old = index == ABSENT ? Double.NaN : scoreAt(index);
        if (old != score) {
            Bytes stable = member.array() == array ? member.copy() : member;
            if (index != ABSENT) {
                removeRange(index, index + 1);
            }
            insert(countBefore(score, stable), score, stable);
        }
        return old;
    }

    void insert(int index, double score, Bytes member) {
        if (!writable || !hasRoomFor(member)) {
            // One change to a view is the usual case, and leaves nothing to trim.
            int needed = usedBytes() + bytesFor(member);
            become(resized(writable && member.length() < usedBytes() ? needed + needed / 4 : needed));
        }
        int count = size();
        int before = lengthBefore(index);
        int total = lengthBefore(count);
        System.arraycopy(array, end - total, array, end - total - member.length(), total - before);
        member.copyTo(array, end - before - member.length());
        addToLengths(index, member.length());
        System.arraycopy(array, slot(index), array, slot(index + 1), SLOT_SIZE * (count - index));
        LittleEndian.putLong(array, slot(index), Double.doubleToRawLongBits(score));
        LittleEndian.putInt(array, slot(index) + Double.BYTES, before + member.length());
        LittleEndian.putInt(array, start, count + 1);
    }

    @Override
    public double remove(Bytes member) {
        int index = rank(member);
        if (index == ABSENT) {
            return Double.NaN;
        }
        double old = scoreAt(index);
        removeRange(index, index + 1);
        return old;
    }

    @Override
    public void removeRange(int from, int to) {
        Objects.checkFromToIndex(from, to, size());
        if (!writable) {
            become(resized(usedBytes()));
        }
        int count = size();
        int total = lengthBefore(count);
        int removed = lengthBefore(to) - lengthBefore(from);
        System.arraycopy(array, end - total, array, end - total + removed, total - lengthBefore(to));
        addToLengths(to, -removed);
        System.arraycopy(array, slot(to), array, slot(from), SLOT_SIZE * (count - to));
        LittleEndian.putInt(array, start, count - (to - from));
    }

    private void addToLengths(int fromIndex, int change) {
        byte[] bytes = array;
        for (int at = slot(fromIndex) + Double.BYTES, limit = slot(size()); at < limit; at += SLOT_SIZE) {
            LittleEndian.putInt(bytes, at, LittleEndian.getInt(bytes, at) + change);
        }
    }

    PackedScores resized(int capacity) {
        byte[] target = new byte[capacity];
        int total = lengthBefore(size());
        System.arraycopy(array, start, target, 0, slot(size()) - start);
        System.arraycopy(array, end - total, target, capacity - total, total);
        return inPage(target);
    }

    private void become(PackedScores other) {
        array = other.array;
        start = other.start;
        end = other.end;
        writable = true;
    }

    /** Visits everything at once. */
    @Override
    public long scan(long cursor, int count, ObjDoubleConsumer<Bytes> visitor) {
        for (int index = 0; index < size(); index++) {
            visitor.accept(memberAt(index), scoreAt(index));
        }
        return 0;
    }

    @Override
    public PackedScores copy() {
        return resized(usedBytes());
    }

    @Override
    public long memory() {
        return 48L + end - start;
    }
}
