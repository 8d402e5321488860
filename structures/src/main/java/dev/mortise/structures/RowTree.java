package dev.mortise.structures;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Rows of {@code long} columns, ordered by a key of 128 unsigned bits.
 *
 * <p>A B+tree whose leaves keep their rows in one {@code long[]}. Lookups and changes are O(log n). A copy is O(1): it
 * shares every node, and a change copies the path to its leaf.
 *
 * <p>It is shaped for keys that mostly come at the top and leave at the bottom. Appending leaves the nodes full. Nodes
 * never merge: a sparse one shrinks its arrays, and an empty one is dropped. All leaves are equally deep.
 *
 * <p>Not thread-safe. Reads change no field, and {@link #copy} changes none that they use.
 */
public final class RowTree {
    private static final int MAX_ROWS = 32;
    private static final int OVERHEAD = 56;

    private Object owner = new Object();
    private RowNode root;
    private long size;
    private int nodeCount = 1;
    private long nodeBytes;

    /** A view that is valid until the tree changes. */
    public final class Row {
        private final RowNode leaf;
        private final int index;

        private Row(RowNode leaf, int index) {
            this.leaf = leaf;
            this.index = index;
        }

        /** The half of the key that counts first. */
        public long high() {
            return leaf.high(index);
        }

        /** The other half of the key. */
        public long low() {
            return leaf.low(index);
        }

        /** The number in a column. */
        public long get(int column) {
            return leaf.cells[cell(column)];
        }

        /** Only for the row that {@link RowTree#put} has just returned: any other may be shared with a copy. */
        public void set(int column, long value) {
            leaf.cells[cell(column)] = value;
        }

        private int cell(int column) {
            return index * leaf.stride + RowNode.KEY_CELLS + column;
        }

        /** The row after this one for a step of 1, or before it for -1. */
        public @Nullable Row neighbour(int step) {
            int next = index + step;
            return next >= 0 && next < leaf.size ? new Row(leaf, next) : seek(root, high(), low(), step, false);
        }
    }

    /** Starts empty, for rows with this many columns. */
    public RowTree(int columns) {
        root = RowNode.emptyLeaf(owner, columns);
        nodeBytes = root.memory();
    }

    private RowTree(RowTree source) {
        root = source.root;
        size = source.size;
        nodeCount = source.nodeCount;
        nodeBytes = source.nodeBytes;
    }

    /** An independent tree, which shares its nodes until either side writes. */
    public RowTree copy() {
        owner = new Object();
        return new RowTree(this);
    }

    /** The number of rows. */
    public long size() {
        return size;
    }

    /** The number of the tree's nodes. */
    public int nodeCount() {
        return nodeCount;
    }

    /** The bytes that it takes. */
    public long memory() {
        return OVERHEAD + nodeBytes;
    }

    /** The row with this key, or null. */
    public @Nullable Row find(long high, long low) {
        RowNode node = root;
        while (!node.isLeaf()) {
            node = node.child(node.floor(high, low));
        }
        int index = node.floor(high, low);
        return node.matches(index, high, low) ? new Row(node, index) : null;
    }

    /** The first row that is not below the key. */
    public @Nullable Row ceiling(long high, long low) {
        return seek(root, high, low, 1, true);
    }

    /** The last row that is not above the key. */
    public @Nullable Row floor(long high, long low) {
        return seek(root, high, low, -1, true);
    }

    private @Nullable Row seek(RowNode node, long high, long low, int step, boolean inclusive) {
        int index = node.floor(high, low);
        if (node.isLeaf()) {
            if (node.matches(index, high, low) ? !inclusive : step > 0) {
                index += step;
            }
            return index >= 0 && index < node.size ? new Row(node, index) : null;
        }
        // No node is empty, so this asks two children at most.
        Row found = null;
        for (; found == null && index >= 0 && index < node.size; index += step) {
            found = seek(node.child(index), high, low, step, inclusive);
        }
        return found;
    }

    /** Returns the row of a key, ready to be changed. An absent one is added, with zero in each column. */
    public Row put(long high, long low) {
        ownRoot();
        if (root.size == MAX_ROWS) {
            root = RowNode.above(root);
            count(root, 1);
        }
        RowNode node = root;
        boolean atTop = true;
        while (!node.isLeaf()) {
            int index = node.floor(high, low);
            RowNode child = ownChild(node, index);
            if (child.size == MAX_ROWS) {
                boolean appends = atTop && index == node.size - 1 && child.compare(MAX_ROWS - 1, high, low) < 0;
                split(node, index, appends ? MAX_ROWS - 1 : MAX_ROWS / 2);
                index = node.floor(high, low);
            }
            atTop &= index == node.size - 1;
            node = node.child(index);
        }
        int index = node.floor(high, low);
        if (!node.matches(index, high, low)) {
            insertRow(node, ++index, high, low);
            size++;
        }
        return new Row(node, index);
    }

    private void split(RowNode parent, int index, int keptRows) {
        RowNode right = parent.child(index).splitAt(keptRows);
        count(right, 1);
        insertRow(parent, index + 1, right.high(0), right.low(0));
        parent.setChild(index + 1, right);
    }

    /** Returns whether the key had a row. */
    public boolean remove(long high, long low) {
        long before = size;
        ownRoot();
        removeBelow(root, high, low);
        while (!root.isLeaf() && root.size == 1) {
            count(root, -1);
            root = root.child(0);
        }
        return size < before;
    }

    private void removeBelow(RowNode node, long high, long low) {
        int index = node.floor(high, low);
        if (!node.isLeaf()) {
            RowNode child = ownChild(node, index);
            removeBelow(child, high, low);
            if (child.size == 0) {
                count(child, -1);
                removeRow(node, index);
            }
        } else if (node.matches(index, high, low)) {
            removeRow(node, index);
            size--;
        }
    }

    private void insertRow(RowNode node, int index, long high, long low) {
        nodeBytes -= node.memory();
        node.insert(index, high, low);
        nodeBytes += node.memory();
    }

    private void removeRow(RowNode node, int index) {
        nodeBytes -= node.memory();
        node.remove(index);
        nodeBytes += node.memory();
    }

    private void count(RowNode node, int sign) {
        nodeCount += sign;
        nodeBytes += sign * node.memory();
    }

    @SuppressWarnings("ReferenceEquality")
    private void ownRoot() {
        if (root.owner != owner) {
            root = root.copyFor(owner);
        }
    }

    @SuppressWarnings("ReferenceEquality")
    private RowNode ownChild(RowNode parent, int index) {
        if (parent.child(index).owner != owner) {
            parent.setChild(index, parent.child(index).copyFor(owner));
        }
        return parent.child(index);
    }

    /** Throws {@link IllegalStateException} if a node is empty, or the counters are not those of the nodes. */
    public void checkInvariants() {
        List<RowNode> nodes = new ArrayList<>(List.of(root));
        for (int i = 0; i < nodes.size(); i++) {
            RowNode node = nodes.get(i);
            IntStream.range(0, node.isLeaf() ? 0 : node.size)
                    .mapToObj(node::child)
                    .forEach(nodes::add);
        }
        boolean holds = nodes.stream().skip(1).allMatch(node -> node.size > 0)
                && nodes.size() == nodeCount
                && nodes.stream().mapToLong(RowNode::memory).sum() == nodeBytes
                && nodes.stream()
                                .filter(RowNode::isLeaf)
                                .mapToLong(leaf -> leaf.size)
                                .sum()
                        == size;
        if (!holds) {
            throw new IllegalStateException("the tree's nodes and counters disagree");
        }
    }
}
