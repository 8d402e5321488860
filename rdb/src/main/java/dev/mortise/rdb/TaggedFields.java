package dev.mortise.rdb;

import dev.mortise.api.Bytes;
import dev.mortise.api.MalformedDataException;
import dev.mortise.api.ValueWriter;
import java.util.List;

/** The fields of a module value: each has a tag before it, and a last tag ends the value. */
final class TaggedFields {
    private static final int END = 0;
    private static final int SIGNED = 1;
    private static final int INTEGER = 2;
    private static final int FLOAT = 3;
    private static final int DOUBLE = 4;
    private static final int STRING = 5;
    private static final List<String> MEANINGS =
            List.of("the end of the value", "a signed tag", "an integer", "a float", "a double", "a string");

    private TaggedFields() {}

    /** Reads past a value's fields and its end. */
    static void skip(RdbInput in) {
        for (int tag = in.readByte(); tag != END; tag = in.readByte()) {
            switch (tag) {
                case SIGNED, INTEGER -> in.readLength();
                case FLOAT -> in.readLittleEndian(Float.BYTES);
                case DOUBLE -> in.readLittleEndian(Double.BYTES);
                case STRING -> in.readView();
                default -> throw new MalformedDataException("a module's value has the unknown tag " + tag);
            }
        }
    }

    record Writer(RdbOutput out) implements ValueWriter {
        @Override
        public void writeUnsigned(long value) {
            out.writeByte(INTEGER);
            out.writeUnsigned(value);
        }

        @Override
        public void writeDouble(double value) {
            out.writeByte(DOUBLE);
            out.writeDouble(value);
        }

        @Override
        public void writeFloat(float value) {
            out.writeByte(FLOAT);
            out.writeFloat(value);
        }

        @Override
        public void writeBytes(Bytes bytes) {
            out.writeByte(STRING);
            out.writeBytes(bytes);
        }

        @Override
        public void writeRaw(Bytes bytes) {
            throw new UnsupportedOperationException("a module's value has no raw fields");
        }

        @Override
        public int version() {
            return out.version();
        }

        void end() {
            out.writeByte(END);
        }
    }

    static final class Reader extends PlainFields {
        Reader(RdbInput in, int version) {
            super(in, version);
        }

        @Override
        public long readUnsigned() {
            expect(INTEGER);
            return super.readUnsigned();
        }

        @Override
        public double readDouble() {
            expect(DOUBLE);
            return super.readDouble();
        }

        @Override
        public float readFloat() {
            expect(FLOAT);
            return super.readFloat();
        }

        @Override
        public Bytes readView() {
            return Bytes.wrap(readBytes());
        }

        @Override
        public byte[] readBytes() {
            expect(STRING);
            return super.readBytes();
        }

        @Override
        public byte[] readRaw(int length) {
            throw new MalformedDataException("a module's value has no raw fields");
        }

        void end() {
            expect(END);
        }

        private void expect(int tag) {
            int found = in.readByte();
            if (found != tag) {
                throw new MalformedDataException("the loader expected " + MEANINGS.get(tag) + " but found "
                        + (found < MEANINGS.size() ? MEANINGS.get(found) : "the unknown tag " + found)
                        + ". It must read what the saver wrote, in the same order");
            }
        }
    }
}
