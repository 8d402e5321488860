package dev.mortise.rdb;

import dev.mortise.api.Bytes;
import dev.mortise.api.Numbers;
import dev.mortise.api.ValueWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/** Writes the format's primitives, which are also the untagged fields of Redis's own types. */
final class RdbOutput implements ValueWriter {
    /** Redis's threshold. */
    private static final int MAX_UNCOMPRESSED_LENGTH = 20;

    private final OutputStream out;
    private final byte[] buffer;
    private int size;

    private @Nullable Lzf lzf;
    private int valueVersion;

    RdbOutput(OutputStream out, int bufferSize) {
        this.out = out;
        this.buffer = new byte[bufferSize];
    }

    void writeByte(int value) {
        if (size == buffer.length) {
            flush();
        }
        buffer[size++] = (byte) value;
    }

    void writeLittleEndian(long value, int byteCount) {
        for (int i = 0; i < byteCount; i++) {
            writeByte((int) (value >>> (8 * i)));
        }
    }

    void startValue(int version) {
        valueVersion = version;
    }

    @Override
    public int version() {
        return valueVersion;
    }

    @Override
    public void writeRaw(Bytes bytes) {
        if (bytes.length() > buffer.length - size) {
            flush();
        }
        if (bytes.length() > buffer.length) {
            emit(bytes.array(), bytes.offset(), bytes.length());
        } else {
            bytes.copyTo(buffer, size);
            size += bytes.length();
        }
    }

    @Override
    public void writeUnsigned(long value) {
        if (value >>> 6 == 0) {
            writeByte((int) value);
        } else if (value >>> 14 == 0) {
            writeByte(Rdb.LENGTH_14_BITS | (int) (value >>> 8));
            writeByte((int) value);
        } else if (value >>> 32 == 0) {
            writeByte(Rdb.LENGTH_32_BITS);
            writeLittleEndian(Integer.reverseBytes((int) value), 4);
        } else {
            writeByte(Rdb.LENGTH_64_BITS);
            writeLittleEndian(Long.reverseBytes(value), 8);
        }
    }

    @Override
    public void writeDouble(double value) {
        writeLittleEndian(Double.doubleToRawLongBits(value), 8);
    }

    @Override
    public void writeFloat(float value) {
        writeLittleEndian(Float.floatToRawIntBits(value), 4);
    }

    @Override
    public void writeBytes(Bytes bytes) {
        long number = Numbers.parseOr(bytes, Long.MAX_VALUE);
        if (number == (int) number) {
            int widthCode = number == (byte) number ? 0 : number == (short) number ? 1 : 2;
            writeByte(Rdb.STRING_INT8 + widthCode);
            writeLittleEndian(number, 1 << widthCode);
            return;
        }
        Bytes compressed = bytes.length() > MAX_UNCOMPRESSED_LENGTH ? compress(bytes) : null;
        if (compressed != null) {
            writeByte(Rdb.STRING_LZF);
            writeUnsigned(compressed.length());
        }
        writeUnsigned(bytes.length());
        writeRaw(compressed == null ? bytes : compressed);
    }

    private @Nullable Bytes compress(Bytes bytes) {
        if (lzf == null) {
            lzf = new Lzf(Math.max(bytes.length(), buffer.length));
        }
        return lzf.compress(bytes);
    }

    void flush() {
        emit(buffer, 0, size);
        size = 0;
    }

    private void emit(byte[] bytes, int offset, int length) {

        try {
            out.write(bytes, offset, length);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
