package dev.mortise.rdb;

import dev.mortise.api.Bytes;
import dev.mortise.api.RdbDialect;
import dev.mortise.api.ValueReader;

/** The fields of one of Redis's own types, which have no tags. */
class PlainFields implements ValueReader {
    final RdbInput in;
    private final int version;

    PlainFields(RdbInput in, int version) {
        this.in = in;
        this.version = version;
    }

    @Override
    public final int version() {
        return version;
    }

    @Override
    public final RdbDialect dialect() {
        return in.dialect;
    }

    @Override
    public long readUnsigned() {
        return in.readLength();
    }

    @Override
    public final int readCount() {
        return in.checkCount(readUnsigned());
    }

    @Override
    public double readDouble() {
        return Double.longBitsToDouble(in.readLittleEndian(8));
    }

    @Override
    public float readFloat() {
        return Float.intBitsToFloat((int) in.readLittleEndian(4));
    }

    @Override
    public byte[] readRaw(int length) {
        return in.readRaw(length);
    }

    @Override
    public byte[] readBytes() {
        return in.readString();
    }

    @Override
    public Bytes readView() {
        return in.readView();
    }
}
