package dev.mortise.structures;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A leaf or a branch of a {@link RowTree}: rows in the order of their keys, and in a branch a child for each. */
final class RowNode {
    static final int KEY_CELLS = 2;
    private static final int OVERHEAD = 48;

    /** Only the tree that holds this token may change the node. */
    final Object owner;

    final int stride;
    long[] cells;
    int size;

    /** A child's keys are at least that of its row. The first row's key means nothing. */
    private RowNode @Nullable [] children;

    private RowNode(Object owner, int stride, long[] cells, RowNode @Nullable [] children, int size) {
        this.owner = owner;
        this.stride = stride;
        this.cells = cells;
        this.children = children;
        this.size = size;
    }

    static RowNode emptyLeaf(Object owner, int columns) {
        return new RowNode(owner, KEY_CELLS + columns, new long[0], null, 0);
    }

    static RowNode above(RowNode child) {
        return new RowNode(child.owner, KEY_CELLS, new long[KEY_CELLS], new RowNode[] {child}, 1);
    }

    RowNode copyFor(Object newOwner) {
        return new RowNode(newOwner, stride, cells.clone(), children == null ? null : children.clone(), size);
    }

    boolean isLeaf() {
        return children == null;
    }

    RowNode child(int index) {
        return requireNonNull(children)[index];
    }

    void setChild(int index, RowNode child) {
        requireNonNull(children)[index] = child;
    }

    long high(int index) {
        return cells[index * stride];
    }

    long low(int index) {
        return cells[index * stride + 1];
    }

    int compare(int index, long high, long low) {
        return high(index) == high ? Long.compareUnsigned(low(index), low) : Long.compareUnsigned(high(index), high);
    }

    /** In a leaf, the last row that is not above the key, or -1. In a branch, the child that would hold the key. */
    int floor(long high, long low) {
        int from = isLeaf() ? 0 : 1;
        int to = size;
        while (from < to) {
            int middle = (from + to) >>> 1;
            if (compare(middle, high, low) <= 0) {
                from = middle + 1;
            } else {
                to = middle;
            }
        }
        return from - 1;
    }

    /** Whether the row that {@link #floor} gave has the very key. */
    boolean matches(int index, long high, long low) {
        return index >= 0 && compare(index, high, low) == 0;
    }

    /** Adds a row whose columns are zero. */
    void insert(int index, long high, long low) {
        if (size * stride == cells.length) {
            resize(Math.max(2, 2 * size));
        }
        shift(index, index + 1);
        Arrays.fill(cells, index * stride + KEY_CELLS, (index + 1) * stride, 0);
        cells[index * stride] = high;
        cells[index * stride + 1] = low;
    }

    void remove(int index) {
        shift(index + 1, index);
        if (children != null) {
            Arrays.fill(children, size, size + 1, null);
        }
        if (cells.length >= 4 * stride * Math.max(1, size)) {
            resize(cells.length / stride / 2);
        }
    }

    /** Moves the rows from an index on to a new node. */
    RowNode splitAt(int index) {
        RowNode right = copyFor(owner);
        right.shift(index, 0);
        if (children != null) {
            Arrays.fill(children, index, size, null);
            Arrays.fill(requireNonNull(right.children), right.size, size, null);
        }
        size = index;
        return right;
    }

    private void shift(int from, int to) {
        System.arraycopy(cells, from * stride, cells, to * stride, (size - from) * stride);
        if (children != null) {
            System.arraycopy(children, from, children, to, size - from);
        }
        size += to - from;
    }

    private void resize(int capacity) {
        cells = Arrays.copyOf(cells, capacity * stride);
        if (children != null) {
            children = Arrays.copyOf(children, capacity);
        }
    }

    long memory() {
        return OVERHEAD + 8L * cells.length + (children == null ? 0 : 16 + 4L * children.length);
    }
}
