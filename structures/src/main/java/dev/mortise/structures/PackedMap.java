package dev.mortise.structures;

import dev.mortise.api.Bytes;
import java.util.random.RandomGenerator;

/**
 * A {@link BytesMap} in one run of bytes, in the order in which the keys were added: a count of two bytes, and then the
 * {@link MapEntries entries}. Finding a key takes linear time.
 */
public final class PackedMap extends ByteRun implements BytesMap {
    private static final int MAX_ENTRIES = 1024;
    private static final int MAX_BYTES = 256 * 1024;
    private static final int HEADER_SIZE = 2;
    private static final Bytes NO_ENTRIES = Bytes.wrap(new byte[HEADER_SIZE]);

    private PackedMap(Bytes view) {
        super(view);
    }

    /** A new map with no entries. */
    public static PackedMap empty() {
        return view(NO_ENTRIES);
    }

    /** Looks at what {@link #bytes} gave. The first change copies them. */
    public static PackedMap view(Bytes bytes) {
        return new PackedMap(bytes);
    }

    /** Whether a set of any form is small enough for {@link #copyOf}. */
    public static boolean canHold(BytesSet source) {
        return source.size() <= MAX_ENTRIES && (source instanceof PackedMap || source.memory() <= MAX_BYTES);
    }

    /** Takes linear time. */
    public static PackedMap copyOf(BytesSet source) {
        PackedMap map = empty();
        source.forEach(position -> map.append(source.keyAt(position), MapEntries.valueAt(source, position)));
        return map;
    }

    @Override
    public int size() {
        return (array[start] & 0xFF) | (array[start + 1] & 0xFF) << Byte.SIZE;
    }

    private void addToSize(int change) {
        int size = size() + change;
        array[0] = (byte) size;
        array[1] = (byte) (size >> Byte.SIZE);
    }

    @Override
    public long find(Bytes key) {
        byte[] bytes = array;
        for (int at = start + HEADER_SIZE, end = start + length; at < end; at += MapEntries.size(bytes, at)) {
            if (MapEntries.hasKey(bytes, at, key)) {
                return (long) at - start;
            }
        }
        return NONE;
    }

    @Override
    public Bytes keyAt(long position) {
        return MapEntries.key(array, start + (int) position);
    }

    @Override
    public Bytes valueAt(long position) {
        return MapEntries.value(array, start + (int) position);
    }

    private int sizeAt(long position) {
        return MapEntries.size(array, start + (int) position);
    }

    @Override
    public long first() {
        return length == HEADER_SIZE ? NONE : HEADER_SIZE;
    }

    @Override
    public long next(long position) {
        long next = position + sizeAt(position);
        return next == length ? NONE : next;
    }

    @Override
    public long random(RandomGenerator random) {
        long position = first();
        for (int skipped = random.nextInt(size()); skipped > 0; skipped--) {
            position = next(position);
        }
        return position;
    }

    @Override
    public boolean hasRoomFor(Bytes key, Bytes value) {
        return size() < MAX_ENTRIES && length + MapEntries.sizeFor(key, value) <= MAX_BYTES;
    }

    @Override
    public boolean add(Bytes key) {
        boolean isNew = !contains(key);
        if (isNew) {
            append(key, Bytes.EMPTY);
        }
        return isNew;
    }

    @Override
    public boolean put(Bytes key, Bytes value) {
        long position = find(key);
        if (position == NONE) {
            append(key, value);
        } else {
            write((int) position, sizeAt(position), stable(key), stable(value));
        }
        return position == NONE;
    }

    private void append(Bytes key, Bytes value) {
        if (size() == MAX_ENTRIES) {
            throw new IllegalStateException("a packed map holds at most " + MAX_ENTRIES + " entries");
        }
        write(length, 0, key, value);
        addToSize(1);
    }

    private void write(int at, int replaced, Bytes key, Bytes value) {
        splice(at, replaced, Math.toIntExact(MapEntries.sizeFor(key, value)));
        MapEntries.write(array, at, key, value);
    }

    @Override
    public boolean remove(Bytes key) {
        long position = find(key);
        if (position != NONE) {
            splice((int) position, sizeAt(position), 0);
            addToSize(-1);
        }
        return position != NONE;
    }

    @Override
    public PackedMap copy() {
        return view(bytes().copy());
    }
}
