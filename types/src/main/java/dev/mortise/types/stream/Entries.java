package dev.mortise.types.stream;

import dev.mortise.api.Bytes;
import dev.mortise.structures.PageTable;
import dev.mortise.structures.RowTree;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A stream's entries, in nodes that copies share until one of them writes.
 *
 * <p>A node is known by the number of its page, and a directory orders the nodes by their first ID. Appending, and
 * deleting at the start, are O(1) and store no reference; anything else is O(log n). Reads change no field.
 */
final class Entries {
    /** In place of a node's number. */
    static final int NONE = 0;

    static final int FORWARD = 1;
    static final int BACKWARD = -1;
    private static final int MAX_RESERVED_BYTES = 4096;

    private final PageTable pages;
    private final RowTree directory;
    private int head = NONE;
    private int tail = NONE;
    private long length;

    Entries() {
        this(new PageTable(), new RowTree(1));
    }

    private Entries(PageTable pages, RowTree directory) {
        this.pages = pages;
        this.directory = directory;
    }

    Entries copy() {
        Entries copy = new Entries(pages.copy(), directory.copy());
        copy.head = head;
        copy.tail = tail;
        copy.length = length;
        return copy;
    }

    long length() {
        return length;
    }

    long nodeCount() {
        return directory.size();
    }

    int directoryNodeCount() {
        return directory.nodeCount();
    }

    long memory() {
        return pages.memory() + directory.memory();
    }

    int head() {
        return head;
    }

    int after(int number) {
        StreamId last = node(number).lastId();
        return number == tail
                ? NONE
                : number(directory.ceiling(last.next().millis(), last.next().sequence()));
    }

    StreamNode node(int number) {
        return new StreamNode(pages.get(number));
    }

    /** The nodes that have a live entry, in order. */
    List<StreamNode> liveNodes() {
        return IntStream.iterate(head, number -> number != NONE, this::after)
                .mapToObj(this::node)
                .filter(node -> node.liveCount() > 0)
                .toList();
    }

    @Nullable
    StreamEntry find(StreamId id) {
        int number = nodeFor(id);
        if (number == NONE) {
            return null;
        }
        StreamNode node = node(number);
        int index = node.floor(id);
        return node.isLive(index) && node.id(index).equals(id) ? new StreamEntry(id, node, index) : null;
    }

    /** The first entry in a direction. */
    @Nullable
    StreamEntry first(int step) {
        List<StreamEntry> found = range(StreamId.MIN, StreamId.MAX, 1, step);
        return found.isEmpty() ? null : found.get(0);
    }

    /** The ID of {@link #first}, or the least ID if there is no entry. */
    StreamId firstId(int step) {
        StreamEntry entry = first(step);
        return entry == null ? StreamId.MIN : entry.id();
    }

    List<StreamEntry> following(StreamId id, long count) {
        return id.isMax() ? List.of() : range(id.next(), StreamId.MAX, count, FORWARD);
    }

    /** Up to {@code count} entries from {@code low} to {@code high}, both included, in a direction. */
    List<StreamEntry> range(StreamId low, StreamId high, long count, int step) {
        List<StreamEntry> found = new ArrayList<>();
        StreamId from = step == FORWARD ? low : high;
        StreamId to = step == FORWARD ? high : low;
        RowTree.Row row = directory.floor(from.millis(), from.sequence());
        if (row == null && step == FORWARD) {
            row = directory.ceiling(0, 0);
        }
        for (; row != null && found.size() < count; row = row.neighbour(step)) {
            StreamNode node = node(number(row));
            int index = Math.max(node.floor(from), step == FORWARD ? node.firstLive() : -1);
            for (; index >= node.firstLive() && index < node.slotCount() && found.size() < count; index += step) {
                StreamId id = node.id(index);
                if (Integer.signum(id.compareTo(to)) * step > 0) {
                    return found;
                }
                if (node.isLive(index) && Integer.signum(id.compareTo(from)) * step >= 0) {
                    found.add(new StreamEntry(id, node, index));
                }
            }
        }
        return found;
    }

    /** The ID must be above all that the nodes have. */
    void append(StreamId id, Bytes[] fields, NodeLimits limits) {
        boolean sharesNames = tail != NONE && node(tail).hasNamesOf(fields);
        if (tail == NONE || !limits.admit(node(tail), StreamNode.maxEntryLength(fields, sharesNames))) {
            startNode(id, fields);
            sharesNames = true;
        }
        appendToTail(id, fields, sharesNames);
    }

    /** Adds a node with the names of these fields, to which the entry with this ID must be appended next. */
    void startNode(StreamId id, Bytes[] fields) {
        int reserved = 0;
        if (tail != NONE) {
            StreamNode full = node(tail);
            // The next node is likely to need as much, and then it never grows.
            reserved = Math.min(full.usedBytes(), MAX_RESERVED_BYTES);
            if (full.freeBytes() > full.usedBytes() / 8) {
                pages.set(tail, full.withRoom(0).page());
            }
        }
        int room = Math.toIntExact(reserved + StreamNode.maxEntryLength(fields, true));
        tail = pages.add(StreamNode.create(id.millis(), fields, room).page());
        head = head == NONE ? tail : head;
        directory.put(id.millis(), id.sequence()).set(0, tail);
    }

    void appendToTail(StreamId id, Bytes[] fields, boolean sharesNames) {
        StreamNode node = node(tail);
        long needed = StreamNode.maxEntryLength(fields, sharesNames);
        if (node.freeBytes() < needed) {
            pages.set(
                    tail,
                    node.withRoom(Math.toIntExact(needed + node.usedBytes() / 2))
                            .page());
        }
        edit(tail).append(id, fields, sharesNames);
        length++;
    }

    /** Returns whether the entry existed. */
    boolean delete(StreamId id) {
        StreamEntry entry = find(id);
        if (entry != null) {
            int number = nodeFor(id);
            if (node(number).liveCount() == 1) {
                removeNode(number);
            } else {
                delete(number, entry.index());
            }
        }
        return entry != null;
    }

    /** Deletes a live entry, and keeps its node even if it was the last. */
    void delete(int number, int index) {
        edit(number).delete(index);
        length--;
    }

    void removeNode(int number) {
        StreamNode node = node(number);
        StreamId first = node.id(0);
        length -= node.liveCount();
        directory.remove(first.millis(), first.sequence());
        pages.remove(number);
        head = number(directory.ceiling(0, 0));
        tail = number(directory.floor(-1, -1));
    }

    /** Makes way for new entries above an ID. Only deleted entries may be there. */
    void forgetAbove(StreamId id) {
        while (tail != NONE && node(tail).id(0).isAfter(id)) {
            removeNode(tail);
        }
        if (tail != NONE && node(tail).lastId().isAfter(id)) {
            edit(tail).truncate(node(tail).floor(id) + 1);
        }
    }

    private int nodeFor(StreamId id) {
        return number(directory.floor(id.millis(), id.sequence()));
    }

    private StreamNode edit(int number) {
        return new StreamNode(pages.edit(number));
    }

    private static int number(RowTree.@Nullable Row row) {
        return row == null ? NONE : (int) row.get(0);
    }
}
