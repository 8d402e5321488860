package dev.mortise.resp;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mortise.api.Bytes;
import dev.mortise.api.CommandException;
import dev.mortise.api.Numbers;
import dev.mortise.api.spi.ReplyBuffer;
import dev.mortise.api.spi.Request;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.CompositeByteBuf;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Encodes replies and requests into a growing array, from which they are copied to a socket or a file in one piece. A writer
 * {@link #forSockets} spares a long string that detour: it goes straight into the socket's buffers, after all that came before it.
 */
public final class RespWriter extends ReplyBuffer {
    private static final int INITIAL_CAPACITY = 16 * 1024;
    private static final int ONE_REPLY_CAPACITY = 256;
    private static final int MAX_KEPT_CAPACITY = 4 * 1024 * 1024;
    private static final int MAX_CAPACITY = Integer.MAX_VALUE - 16;
    private static final int MIN_DIRECT_LENGTH = 32 * 1024;

    /** A type byte, a number and a line end. */
    private static final int MAX_HEADER_LENGTH = Numbers.MAX_LONG_LENGTH + 3;

    private final byte[] digits = new byte[Numbers.MAX_DOUBLE_LENGTH];
    private final int minDirectLength;
    private byte[] array;
    private int size;

    /** What comes before the array's bytes. */
    private @Nullable CompositeByteBuf direct;

    public RespWriter() {
        this(INITIAL_CAPACITY, Integer.MAX_VALUE);
    }

    private RespWriter(int capacity, int minDirectLength) {
        this.array = new byte[capacity];
        this.minDirectLength = minDirectLength;
    }

    /** A writer that is read by {@link #drain} alone. It may hold pooled memory until then, or until {@link #clear}. */
    public static RespWriter forSockets() {
        return new RespWriter(INITIAL_CAPACITY, MIN_DIRECT_LENGTH);
    }

    @Override
    public RespWriter newBuffer() {
        return new RespWriter(ONE_REPLY_CAPACITY, Integer.MAX_VALUE);
    }

    /** The array whose first {@link #position} bytes have been written. A later write may replace it. */
    public byte[] array() {
        return array;
    }

    @Override
    public int position() {
        return arrayStart() + size;
    }

    private int arrayStart() {
        return direct == null ? 0 : direct.capacity();
    }

    /** Takes out all that has been written, as a buffer for a socket. */
    public ByteBuf drain() {
        ByteBuf all = direct == null ? DirectBytes.copyOf(array, 0, size) : moveArrayOut();
        direct = null;
        clear();
        return all;
    }

    private CompositeByteBuf moveArrayOut() {
        if (direct == null) {
            direct = DirectBytes.noPieces();
        }
        DirectBytes.append(direct, array, 0, size);
        size = 0;
        return direct;
    }

    /** Empties the buffer, and gives back the memory of an unusually large reply. */
    public void clear() {
        if (direct != null) {
            direct.release();
            direct = null;
        }
        size = 0;
        if (array.length > MAX_KEPT_CAPACITY) {
            array = new byte[INITIAL_CAPACITY];
        }
    }

    /** Appends a request, as a client sends it and a log holds it. */
    public void request(Request request) {
        header('*', request.size());
        for (int i = 0; i < request.size(); i++) {
            blob('$', request.array(), request.offset(i), request.length(i));
        }
    }

    /** Appends bytes that are encoded already. */
    public void raw(byte[] bytes, int offset, int length) {
        reserve(length);
        System.arraycopy(bytes, offset, array, size, length);
        size += length;
    }

    @Override
    public void ok() {
        count(0);
        reserve(5);
        byte[] out = array;
        out[size] = '+';
        out[size + 1] = 'O';
        out[size + 2] = 'K';
        size = endLine(out, size + 3);
    }

    @Override
    public void status(String text) {
        line('+', text);
    }

    @Override
    public void error(String message) {
        line('-', message);
    }

    @Override
    public void integer(long value) {
        count(0);
        header(':', value);
    }

    @Override
    public void bool(boolean value) {
        if (protocol() == 2) {
            integer(value);
        } else {
            line('#', value ? "t" : "f");
        }
    }

    @Override
    public void decimal(double value) {
        int length = Numbers.print(value, digits, 0);
        if (protocol() == 2) {
            bulk(digits, 0, length);
        } else {
            line(',', digits, length);
        }
    }

    @Override
    public void decimal(Bytes printed) {
        if (protocol() == 2) {
            bulk(printed);
        } else {
            line(',', printed.toString());
        }
    }

    @Override
    public void bigNumber(String number) {
        if (protocol() == 2) {
            text(number);
        } else {
            line('(', number);
        }
    }

    @Override
    public void bulk(byte[] bytes, int offset, int length) {
        count(0);
        if (length < minDirectLength || hasOpenArray()) {
            blob('$', bytes, offset, length);
        } else {
            directBulk(bytes, offset, length);
        }
    }

    private void directBulk(byte[] bytes, int offset, int length) {
        checkRoom((long) MAX_HEADER_LENGTH + length + 2);
        header('$', length);
        DirectBytes.append(moveArrayOut(), bytes, offset, length);
        size = endLine(array, 0);
    }

    @Override
    public void verbatim(String text) {
        byte[] bytes = (protocol() == 2 ? text : "txt:" + text).getBytes(UTF_8);
        count(0);
        blob(protocol() == 2 ? '$' : '=', bytes, 0, bytes.length);
    }

    @Override
    public void nil() {
        absent('$');
    }

    @Override
    public void nilArray() {
        absent('*');
    }

    @Override
    public void array(int length) {
        count(length);
        header('*', length);
    }

    @Override
    public void set(int length) {
        count(length);
        header(protocol() == 2 ? '*' : '~', length);
    }

    @Override
    public void push(int length) {
        count(length);
        header(protocol() == 2 ? '*' : '>', length);
    }

    @Override
    public void map(int pairs) {
        count(2L * pairs);
        header(protocol() == 2 ? '*' : '%', protocol() == 2 ? 2L * pairs : pairs);
    }

    @Override
    protected void truncate(int position) {
        if (direct != null && position < direct.capacity()) {
            direct.capacity(position);
        }
        size = position - arrayStart();
    }

    @Override
    protected void insertArray(int position, int length) {
        reserve(MAX_HEADER_LENGTH);
        int at = position - arrayStart();
        if (at > size) {
            return; // The reply has just been dropped.
        }
        int elementsEnd = size;
        header('*', length);
        byte[] header = Arrays.copyOfRange(array, elementsEnd, size);
        System.arraycopy(array, at, array, at + header.length, elementsEnd - at);
        System.arraycopy(header, 0, array, at, header.length);
    }

    private void absent(char resp2Type) {
        count(0);
        if (protocol() == 2) {
            header(resp2Type, -1);
        } else {
            reserve(3);
            array[size] = '_';
            size = endLine(array, size + 1);
        }
    }

    /** A line break in the text would let it pass for further replies. */
    private void line(char type, String text) {
        byte[] bytes = text.getBytes(UTF_8);
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = bytes[i] == '\r' || bytes[i] == '\n' ? (byte) ' ' : bytes[i];
        }
        line(type, bytes, bytes.length);
    }

    private void line(char type, byte[] bytes, int length) {
        count(0);
        reserve(length + 3L);
        array[size] = (byte) type;
        System.arraycopy(bytes, 0, array, size + 1, length);
        size = endLine(array, size + 1 + length);
    }

    private void blob(char type, byte[] bytes, int offset, int length) {
        reserve((long) MAX_HEADER_LENGTH + length + 2);
        byte[] out = array;
        int at = putHeader(out, size, type, length);
        Bytes.copy(bytes, offset, out, at, length);
        size = endLine(out, at + length);
    }

    private void header(char type, long number) {
        reserve(MAX_HEADER_LENGTH);
        size = putHeader(array, size, type, number);
    }

    private static int putHeader(byte[] out, int at, char type, long number) {
        out[at] = (byte) type;
        if (number < 0 || number >= 100) {
            return endLine(out, Numbers.print(number, out, at + 1));
        }
        int small = (int) number;
        int last = small < 10 ? at + 1 : at + 2;
        out[at + 1] = (byte) ('0' + small / 10);
        out[last] = (byte) ('0' + small % 10);
        return endLine(out, last + 1);
    }

    private static int endLine(byte[] out, int at) {
        out[at] = '\r';
        out[at + 1] = '\n';
        return at + 2;
    }

    private void reserve(long length) {
        if (length > array.length - size) {
            grow(length);
        }
    }

    private void checkRoom(long length) {
        if (position() > MAX_BYTES) {
            overflow();
        }
        if (position() + length > MAX_CAPACITY) {
            throw new CommandException("ERR the reply would be larger than 2 GB");
        }
    }

    private void grow(long length) {
        checkRoom(length);
        long needed = size + length;
        if (needed > array.length) {
            long ample = Math.max(Math.min(2L * size, MAX_BYTES + (long) INITIAL_CAPACITY), size + size / 8L);
            array = Arrays.copyOf(array, (int) Math.min(MAX_CAPACITY, Math.max(needed + INITIAL_CAPACITY, ample)));
        }
    }
}
