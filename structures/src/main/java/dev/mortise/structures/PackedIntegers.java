package dev.mortise.structures;

import dev.mortise.api.Bytes;
import dev.mortise.api.Numbers;
import java.util.Arrays;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * A {@link BytesSet} of keys that {@link Numbers#isLong are integers}, as one run of bytes in ascending order: a byte for
 * the width, and then each number in 2, 4 or 8 bytes, as the widest needs. Finding a key takes logarithmic time.
 */
public final class PackedIntegers extends ByteRun implements BytesSet {
    /** Each addition moves half of them. */
    public static final int MAX_ENTRIES = 16 * 1024;

    private static final int HEADER_SIZE = 1;
    private static final Bytes NO_ENTRIES = Bytes.wrap(new byte[] {Short.BYTES});

    private PackedIntegers(Bytes view) {
        super(view);
    }

    /** A new set with no members. */
    public static PackedIntegers empty() {
        return view(NO_ENTRIES);
    }

    /** Looks at what {@link #bytes} gave. The first change copies them. */
    public static PackedIntegers view(Bytes bytes) {
        return new PackedIntegers(bytes);
    }

    /** Returns null if a key is no integer, or there are too many. */
    public static @Nullable PackedIntegers copyOf(BytesSet source) {
        if (source.size() > MAX_ENTRIES) {
            return null;
        }
        long[] numbers = new long[source.size()];
        int count = 0;
        for (long position = source.first(); position != NONE; position = source.next(position)) {
            Bytes key = source.keyAt(position);
            if (!Numbers.isLong(key)) {
                return null;
            }
            numbers[count++] = Numbers.parseLong(key);
        }
        Arrays.sort(numbers);
        PackedIntegers set = empty();
        for (long number : numbers) {
            set.insert(set.size(), number);
        }
        return set;
    }

    private int width() {
        return array[start];
    }

    @Override
    public int size() {
        return (length - HEADER_SIZE) >> Integer.numberOfTrailingZeros(width());
    }

    private long get(int index, int width) {
        int at = start + HEADER_SIZE + index * width;
        return switch (width) {
            case Short.BYTES -> (array[at] & 0xFF) | array[at + 1] << Byte.SIZE;
            case Integer.BYTES -> LittleEndian.getInt(array, at);
            default -> LittleEndian.getLong(array, at);
        };
    }

    private void set(int index, long number) {
        for (int i = 0, width = width(); i < width; i++) {
            array[HEADER_SIZE + index * width + i] = (byte) (number >> (Byte.SIZE * i));
        }
    }

    private long numberAt(long position) {
        return get((int) position - 1, width());
    }

    private int countBelow(long number) {
        int width = width();
        int last = -1;
        for (int span = size() + 1; span > 1; span -= span >> 1) {
            last += get(last + (span >> 1), width) < number ? span >> 1 : 0;
        }
        return last + 1;
    }

    private long find(long number) {
        long position = countBelow(number) + 1L;
        return position <= size() && numberAt(position) == number ? position : NONE;
    }

    @Override
    public long find(Bytes key) {
        long number = Numbers.parseOr(key, 0);
        return number != 0 || Numbers.isLong(key) ? find(number) : NONE;
    }

    @Override
    public long findAll(BytesSet source, long[] positions, int count, long[] found) {
        if (!(source instanceof PackedIntegers integers)) {
            return BytesSet.super.findAll(source, positions, count, found);
        }
        for (int i = 0; i < count; i++) {
            found[i] = find(integers.numberAt(positions[i]));
        }
        return 0;
    }

    @Override
    public Bytes keyAt(long position) {
        return Bytes.of(numberAt(position));
    }

    @Override
    public long first() {
        return next(NONE);
    }

    @Override
    public long next(long position) {
        return position < size() ? position + 1 : NONE;
    }

    @Override
    public long random(RandomGenerator random) {
        return random.nextInt(size()) + 1L;
    }

    @Override
    public boolean hasRoomFor(Bytes key) {
        return size() < MAX_ENTRIES && Numbers.isLong(key);
    }

    @Override
    public boolean add(Bytes key) {
        long number = Numbers.parseLong(key);
        int index = countBelow(number);
        boolean isNew = index == size() || get(index, width()) != number;
        if (isNew) {
            insert(index, number);
        }
        return isNew;
    }

    private void insert(int index, long number) {
        int needed = number == (short) number ? Short.BYTES : number == (int) number ? Integer.BYTES : Long.BYTES;
        if (needed > width()) {
            widen(needed);
        }
        splice(HEADER_SIZE + index * width(), 0, width());
        set(index, number);
    }

    private void widen(int width) {
        int count = size();
        int oldWidth = width();
        splice(length, 0, count * (width - oldWidth));
        array[0] = (byte) width;
        for (int index = count - 1; index >= 0; index--) {
            set(index, get(index, oldWidth));
        }
    }

    @Override
    public boolean remove(Bytes key) {
        long position = find(key);
        if (position != NONE) {
            splice(HEADER_SIZE + ((int) position - 1) * width(), width(), 0);
        }
        return position != NONE;
    }

    @Override
    public PackedIntegers copy() {
        return view(bytes().copy());
    }
}
