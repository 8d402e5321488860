package dev.mortise.rdb;

import dev.mortise.api.BulkLimit;
import dev.mortise.api.Bytes;
import dev.mortise.api.MalformedDataException;
import dev.mortise.api.RdbDialect;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Reads the format's primitives, and keeps the checksum. It knows how many bytes are left, or reads ahead to see, so a damaged length is
 * refused before anything is allocated for it.
 */
final class RdbInput {
    private static final int BUFFER_SIZE = 64 * 1024;

    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private final InputStream in;
    private long size;
    /** Replaced rather than overwritten, so that views of it stay valid. */
    private byte[] buffer = {};

    private long bufferOffset;
    private int at;
    private int limit;
    private long checksumBeforeBuffer;

    private @Nullable ByteArrayOutputStream recording;
    private int recordedUpTo;

    RdbDialect dialect = RdbDialect.REDIS;

    RdbInput(InputStream in, long size) {
        this.in = in;
        this.size = size;
    }

    /** How many bytes have been read. */
    long offset() {
        return bufferOffset + at;
    }

    long remaining() {
        return size - offset();
    }

    /** The checksum of the bytes that have been read. */
    long checksum() {
        return Crc64.update(checksumBeforeBuffer, buffer, 0, at);
    }

    /** Returns the bytes that the reading passes over. */
    Bytes record(Runnable reading) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        recording = bytes;
        recordedUpTo = at;
        reading.run();
        recording = null;
        bytes.write(buffer, recordedUpTo, at - recordedUpTo);
        return Bytes.wrap(bytes.toByteArray());
    }

    int readByte() {
        if (at == limit) {
            refill();
        }
        return buffer[at++] & 0xFF;
    }

    long readLittleEndian(int byteCount) {
        if (byteCount == Long.BYTES && limit - at >= Long.BYTES) {
            at += Long.BYTES;
            return (long) LONGS.get(buffer, at - Long.BYTES);
        }
        long value = 0;
        for (int i = 0; i < byteCount; i++) {
            value |= (long) readByte() << (8 * i);
        }
        return value;
    }

    private int readInt() {
        return (int) readLittleEndian(4);
    }

    long readLength() {
        return lengthStartingWith(readByte());
    }

    /** Checks a count of things that take at least a byte each. */
    int checkCount(long count) {
        if (size == RdbReader.UNKNOWN_SIZE && count > limit - at && count <= BulkLimit.MAX_ARRAY_LENGTH) {
            readAhead((int) count);
        }
        if (count < 0 || count > Math.min(remaining(), BulkLimit.MAX_ARRAY_LENGTH)) {
            throw new MalformedDataException("the data ends early: a length is " + Long.toUnsignedString(count)
                    + ", with " + remaining() + " bytes left");
        }
        return (int) count;
    }

    byte[] readString() {
        return stringStartingWith(readByte());
    }

    /** As {@link #readString}, but a short one is not copied. */
    Bytes readView() {
        int first = readByte();
        if (first < Rdb.LENGTH_14_BITS && first <= limit - at) {
            at += first;
            return Bytes.wrap(buffer, at - first, first);
        }
        return Bytes.wrap(stringStartingWith(first));
    }

    private byte[] stringStartingWith(int first) {
        return switch (first) {
            case Rdb.STRING_INT8 -> Bytes.of((byte) readByte()).toArray();
            case Rdb.STRING_INT16 -> Bytes.of((short) readLittleEndian(2)).toArray();
            case Rdb.STRING_INT32 -> Bytes.of(readInt()).toArray();
            case Rdb.STRING_LZF -> readCompressed();
            default -> readRaw(lengthStartingWith(first));
        };
    }

    byte[] readRaw(long length) {
        byte[] bytes = new byte[checkCount(length)];
        for (int done = 0; done < bytes.length; ) {
            if (at == limit) {
                refill();
            }
            int step = Math.min(bytes.length - done, limit - at);
            System.arraycopy(buffer, at, bytes, done, step);
            at += step;
            done += step;
        }
        return bytes;
    }

    private byte[] readCompressed() {
        long compressedLength = readLength();
        long length = readLength();
        if (length < 0 || length > BulkLimit.MAX_ARRAY_LENGTH) {
            throw new MalformedDataException("a compressed string is longer than 2 GB");
        }
        return Lzf.decompress(readRaw(compressedLength), (int) length);
    }

    private long lengthStartingWith(int first) {
        if (first < Rdb.LENGTH_14_BITS) {
            return first;
        }
        if (first < Rdb.LENGTH_32_BITS) {
            return (long) (first - Rdb.LENGTH_14_BITS) << 8 | readByte();
        }
        return switch (first) {
            case Rdb.LENGTH_32_BITS -> Integer.toUnsignedLong(Integer.reverseBytes(readInt()));
            case Rdb.LENGTH_64_BITS -> Long.reverseBytes(readLittleEndian(8));
            default -> throw new MalformedDataException("no length starts with the byte " + first);
        };
    }

    private void refill() {
        leaveReadBytes();
        try {
            buffer = new byte[(int) Math.min(BUFFER_SIZE, remaining())];
            limit = in.readNBytes(buffer, 0, buffer.length);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        if (limit == 0) {
            throw new MalformedDataException("the data ends early");
        }
    }

    /** Buffers the next bytes, as only that shows whether a stream of unknown size has them. */
    private void readAhead(int count) {
        byte[] unread = Arrays.copyOfRange(buffer, at, limit);
        leaveReadBytes();
        try {
            byte[] more = in.readNBytes(Math.max(count, BUFFER_SIZE) - unread.length);
            buffer = Arrays.copyOf(unread, unread.length + more.length);
            System.arraycopy(more, 0, buffer, unread.length, more.length);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        limit = buffer.length;
        size = limit < count ? bufferOffset + limit : size;
    }

    private void leaveReadBytes() {
        if (recording != null) {
            recording.write(buffer, recordedUpTo, at - recordedUpTo);
            recordedUpTo = 0;
        }
        checksumBeforeBuffer = checksum();
        bufferOffset += at;
        at = 0;
    }
}
