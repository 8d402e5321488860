package dev.mortise.engine;

import dev.mortise.api.Bytes;
import dev.mortise.api.CommandException;
import dev.mortise.api.Numbers;
import dev.mortise.api.spi.ReplyBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Collects replies as Java objects, for callers in the same process: {@link Bytes}, {@link String}, {@link Long},
 * {@link Double}, {@link Boolean}, {@link List}, {@link Set}, {@link Map}, null, and {@link CommandException} for an error.
 * Under protocol 2 it gives the stand-ins that a RESP2 client sees.
 */
public class ObjectReplies extends ReplyBuffer {
    private enum Shape {
        LIST,
        SET,
        MAP
    }

    private record Header(Shape shape, int size) {}

    private static final int ITEM_OVERHEAD = 48;

    /** Values and headers in the order of the wire. */
    private final List<@Nullable Object> items = new ArrayList<>(1);

    private long memory;

    /** Returns the first reply. */
    public @Nullable Object result() {
        return items.getFirst() instanceof Header ? assemble(items.iterator()) : items.getFirst();
    }

    void clear() {
        items.clear();
        memory = 0;
    }

    private static @Nullable Object assemble(Iterator<@Nullable Object> items) {
        Object item = items.next();
        if (!(item instanceof Header header)) {
            return item;
        }
        if (header.shape == Shape.MAP) {
            Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
            for (int i = 0; i < header.size; i++) {
                map.put(assemble(items), assemble(items));
            }
            return map;
        }
        Collection<@Nullable Object> elements = header.shape == Shape.SET ? new LinkedHashSet<>() : new ArrayList<>();
        for (int i = 0; i < header.size; i++) {
            elements.add(assemble(items));
        }
        return elements;
    }

    protected void add(@Nullable Object item, int elements) {
        count(elements);
        if (memory > MAX_BYTES) {
            overflow();
        }
        items.add(item);
        memory += memoryOf(item);
    }

    private static long memoryOf(@Nullable Object item) {
        return ITEM_OVERHEAD + (item instanceof Bytes bytes ? (long) bytes.length() : 0);
    }

    @Override
    public int position() {
        return items.size();
    }

    @Override
    protected void truncate(int position) {
        List<@Nullable Object> dropped = items.subList(position, items.size());
        memory -= dropped.stream().mapToLong(ObjectReplies::memoryOf).sum();
        dropped.clear();
    }

    @Override
    protected void insertArray(int position, int length) {
        items.add(position, new Header(Shape.LIST, length));
    }

    @Override
    public void status(String text) {
        add(text, 0);
    }

    @Override
    public void error(String message) {
        add(new CommandException(message), 0);
    }

    @Override
    public void integer(long value) {
        add(value, 0);
    }

    @Override
    public void bool(boolean value) {
        if (protocol() == 2) {
            integer(value);
        } else {
            add(value, 0);
        }
    }

    @Override
    public void decimal(double value) {
        add(protocol() == 2 ? Bytes.of(Numbers.print(value)) : (Object) value, 0);
    }

    @Override
    public void decimal(Bytes digits) {
        add(protocol() == 2 ? digits.copy() : (Object) Double.parseDouble(digits.toString()), 0);
    }

    @Override
    public void bulk(byte[] array, int offset, int length) {
        add(Bytes.wrap(array, offset, length).copy(), 0);
    }

    @Override
    public void verbatim(String text) {
        text(text);
    }

    @Override
    public void nil() {
        add(null, 0);
    }

    @Override
    public void nilArray() {
        nil();
    }

    @Override
    public void array(int length) {
        add(new Header(Shape.LIST, length), length);
    }

    @Override
    public void set(int size) {
        add(new Header(protocol() == 2 ? Shape.LIST : Shape.SET, size), size);
    }

    @Override
    public void push(int length) {
        array(length);
    }

    @Override
    public ObjectReplies newBuffer() {
        return new ObjectReplies();
    }

    @Override
    public void map(int pairs) {
        add(protocol() == 2 ? new Header(Shape.LIST, 2 * pairs) : new Header(Shape.MAP, pairs), 2 * pairs);
    }
}
