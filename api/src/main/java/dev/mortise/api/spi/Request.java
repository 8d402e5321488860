package dev.mortise.api.spi;

import dev.mortise.api.Bytes;
import dev.mortise.api.Numbers;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The words of one command, as slices of an array that never changes. */
public final class Request {
    private final byte[] array;
    private final int base;
    private final int[] slices;

    /**
     * Wraps both arrays without a copy.
     *
     * @param slices for each word, its offset from {@code base} and its length
     */
    public Request(byte[] array, int base, int[] slices) {
        this.array = array;
        this.base = base;
        this.slices = slices;
    }

    /** Copies words that are each a {@link Bytes}, {@code byte[]}, text or number. */
    public static Request of(Object... words) {
        if (words.length == 0) {
            throw new IllegalArgumentException("a command needs a name");
        }
        Bytes[] converted = new Bytes[words.length];
        int[] slices = new int[2 * words.length];
        int size = 0;
        for (int i = 0; i < words.length; i++) {
            converted[i] = toBytes(words[i]);
            slices[2 * i] = size;
            slices[2 * i + 1] = converted[i].length();
            size = Math.addExact(size, converted[i].length());
        }
        byte[] array = new byte[size];
        for (int i = 0; i < words.length; i++) {
            converted[i].copyTo(array, slices[2 * i]);
        }
        return new Request(array, 0, slices);
    }

    private static Bytes toBytes(@Nullable Object word) {
        if (word instanceof Bytes bytes) {
            return bytes;
        }
        if (word instanceof byte[] array) {
            return Bytes.wrap(array);
        }
        if (word instanceof Double number) {
            return Bytes.of(Numbers.print(number));
        }
        if (word instanceof CharSequence || word instanceof Number) {
            return Bytes.of(word.toString());
        }
        throw new IllegalArgumentException("a word of a command must be Bytes, byte[], text or a number, not "
                + (word == null ? "null" : word.getClass().getTypeName()));
    }

    /** The number of words, the name included. */
    public int size() {
        return slices.length >> 1;
    }

    /** The bytes from the start of the first word to the end of the last, with what locates them. */
    public long span() {
        return 8L * size() + offset(size() - 1) + length(size() - 1) - offset(0);
    }

    public Bytes word(int index) {
        return Bytes.wrap(array, offset(index), length(index));
    }

    public byte[] array() {
        return array;
    }

    public int offset(int index) {
        return base + slices[2 * index];
    }

    public int length(int index) {
        return slices[2 * index + 1];
    }

    @Override
    public String toString() {
        return IntStream.range(0, size()).mapToObj(i -> word(i).quoted()).collect(Collectors.joining(" "));
    }
}
