package dev.mortise.types.packed;

import dev.mortise.api.Bytes;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.function.Function;

/** Writes the two formats, with every element as a string. */
enum PackedFormat {
    LISTPACK(PackedLists::listpack) {
        @Override
        byte[] write(List<Bytes> elements) {
            ByteBuffer out = buffer(elements).position(6);
            for (Bytes element : elements) {
                int start = out.position();
                int length = element.length();
                if (length < 64) {
                    out.put((byte) (0x80 | length));
                } else if (length < 4096) {
                    out.put((byte) (0xE0 | length >> 8)).put((byte) length);
                } else {
                    out.put((byte) 0xF0).putInt(length);
                }
                int total = out.put(element.toArray()).position() - start;
                for (int shift = (31 - Integer.numberOfLeadingZeros(total)) / 7 * 7, mark = 0;
                        shift >= 0;
                        shift -= 7, mark = 0x80) {
                    out.put((byte) (mark | ((total >> shift) & 0x7F)));
                }
            }
            return finish(out.putShort(4, count(elements)));
        }
    },
    ZIPLIST(PackedLists::ziplist) {
        @Override
        byte[] write(List<Bytes> elements) {
            ByteBuffer out = buffer(elements).position(10);
            int lastStart = 10;
            for (Bytes element : elements) {
                int previous = out.position() - lastStart;
                lastStart = out.position();
                if (previous < 254) {
                    out.put((byte) previous);
                } else {
                    out.put((byte) 0xFE).putInt(previous);
                }
                int length = element.length();
                if (length < 64) {
                    out.put((byte) length);
                } else if (length < 16_384) {
                    out.put((byte) (0x40 | length >> 8)).put((byte) length);
                } else {
                    out.put((byte) 0x80).putInt(Integer.reverseBytes(length));
                }
                out.put(element.toArray());
            }
            return finish(out.putInt(4, lastStart).putShort(8, count(elements)));
        }
    };

    @SuppressWarnings("ImmutableEnumChecker")
    private final Function<byte[], List<Bytes>> reader;

    PackedFormat(Function<byte[], List<Bytes>> reader) {
        this.reader = reader;
    }

    abstract byte[] write(List<Bytes> elements);

    List<Bytes> read(byte[] bytes) {
        return reader.apply(bytes);
    }

    private static ByteBuffer buffer(List<Bytes> elements) {
        int size = 11
                + elements.stream().mapToInt(element -> 10 + element.length()).sum();
        return ByteBuffer.allocate(size).order(ByteOrder.LITTLE_ENDIAN);
    }

    private static short count(List<Bytes> elements) {
        return (short) Math.min(0xFFFF, elements.size());
    }

    private static byte[] finish(ByteBuffer out) {
        byte[] bytes = new byte[out.put((byte) 0xFF).position()];
        out.putInt(0, bytes.length).get(0, bytes);
        return bytes;
    }
}
