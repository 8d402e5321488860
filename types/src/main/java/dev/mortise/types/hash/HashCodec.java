package dev.mortise.types.hash;

import static dev.mortise.api.Keys.NO_DEADLINE;

import dev.mortise.api.Bytes;
import dev.mortise.api.MalformedDataException;
import dev.mortise.api.Numbers;
import dev.mortise.api.RdbDialect;
import dev.mortise.api.Rewriter;
import dev.mortise.api.ValueReader;
import dev.mortise.api.ValueWriter;
import dev.mortise.structures.BytesMap;
import dev.mortise.structures.LittleEndian;
import dev.mortise.types.collection.BatchedCommand;
import dev.mortise.types.packed.PackedLists;
import java.util.List;

/** Hashes in RDB files and in rewritten logs. */
final class HashCodec {
    /** Written for any hash without deadlines: every server reads it, and packs a small hash itself. */
    static final int PLAIN = 4;

    /** Valkey's form has a deadline after each value. That of Redis 7.4's release candidates has one before each field. */
    static final int ABSOLUTE_DEADLINES = 22;

    /** Redis's form: the earliest deadline, and before each field how much later its own is, plus one. */
    static final int RELATIVE_DEADLINES = 24;

    private static final int ZIPMAP = 9;
    private static final int ZIPLIST = 13;
    private static final int LISTPACK = 16;
    private static final int LISTPACK_WITH_DEADLINES = 23;
    private static final int LISTPACK_AFTER_EARLIEST_DEADLINE = 25;

    private HashCodec() {}

    static int[] otherTypeBytes() {
        return new int[] {
            ZIPMAP,
            ZIPLIST,
            LISTPACK,
            ABSOLUTE_DEADLINES,
            LISTPACK_WITH_DEADLINES,
            RELATIVE_DEADLINES,
            LISTPACK_AFTER_EARLIEST_DEADLINE
        };
    }

    static void save(Hash hash, ValueWriter out) {
        int form = out.version();
        long earliest = hash.nextDeadline();
        if (form == RELATIVE_DEADLINES) {
            writeTime(out, earliest);
        }
        BytesMap fields = hash.fields();
        out.writeUnsigned(fields.size());
        fields.forEach(position -> {
            Bytes field = fields.keyAt(position);
            long deadline = hash.deadline(field);
            if (form == RELATIVE_DEADLINES) {
                out.writeUnsigned(deadline == NO_DEADLINE ? 0 : deadline - earliest + 1);
            }
            out.writeBytes(field);
            out.writeBytes(fields.valueAt(position));
            if (form == ABSOLUTE_DEADLINES) {
                writeTime(out, deadline);
            }
        });
    }

    private static void writeTime(ValueWriter out, long time) {
        byte[] bytes = new byte[Long.BYTES];
        LittleEndian.putLong(bytes, 0, time);
        out.writeRaw(Bytes.wrap(bytes));
    }

    private static long readTime(ValueReader in) {
        return LittleEndian.getLong(in.readRaw(Long.BYTES), 0);
    }

    static Hash load(ValueReader in) {
        return switch (in.version()) {
            case ZIPMAP -> fromElements(PackedLists.zipmap(in.readBytes()), 2);
            case ZIPLIST -> fromElements(PackedLists.ziplist(in.readBytes()), 2);
            case LISTPACK -> fromElements(PackedLists.listpack(in.readBytes()), 2);
            case LISTPACK_WITH_DEADLINES -> fromElements(PackedLists.listpack(in.readBytes()), 3);
            case LISTPACK_AFTER_EARLIEST_DEADLINE -> {
                readTime(in); // It may be stale.
                yield fromElements(PackedLists.listpack(in.readBytes()), 3);
            }
            default -> fromEntries(in);
        };
    }

    private static Hash fromEntries(ValueReader in) {
        boolean deadlineTrails = in.version() == ABSOLUTE_DEADLINES && in.dialect() == RdbDialect.VALKEY;
        boolean deadlineLeads = in.version() != PLAIN && !deadlineTrails;
        long base = in.version() == RELATIVE_DEADLINES ? readTime(in) : 1;
        int count = in.readCount();
        Hash hash = new Hash();
        hash.expect(count);
        for (int i = 0; i < count; i++) {
            long leading = deadlineLeads ? in.readUnsigned() : 0;
            Bytes field = in.readView();
            add(hash, field, in.readView());
            long trailing = deadlineTrails ? readTime(in) : NO_DEADLINE;
            if (leading != 0) {
                addDeadline(hash, field, leading < 0 || base < 0 ? -1 : base + leading - 1);
            } else if (trailing != NO_DEADLINE) {
                addDeadline(hash, field, trailing);
            }
        }
        return hash;
    }

    /** A third element of each entry is its deadline, or 0. */
    private static Hash fromElements(List<Bytes> elements, int width) {
        if (elements.size() % width != 0) {
            throw new MalformedDataException("its last field is incomplete");
        }
        Hash hash = new Hash();
        hash.expect(elements.size() / width);
        for (int i = 0; i < elements.size(); i += width) {
            add(hash, elements.get(i), elements.get(i + 1));
            long deadline = width == 3 ? Numbers.parseOr(elements.get(i + 2), -1) : 0;
            if (deadline != 0) {
                addDeadline(hash, elements.get(i), deadline);
            }
        }
        return hash;
    }

    private static void add(Hash hash, Bytes field, Bytes value) {
        if (!hash.putKeepingDeadline(field, value)) {
            throw new MalformedDataException("the field " + field.quoted() + " appears twice");
        }
    }

    private static void addDeadline(Hash hash, Bytes field, long deadline) {
        if (deadline < 0) {
            throw new MalformedDataException("the deadline of the field " + field.quoted() + " is no valid time");
        }
        hash.expireAt(field, deadline);
    }

    static void rewrite(Bytes key, Hash hash, Rewriter.Commands out) {
        BytesMap fields = hash.fields();
        BatchedCommand set = new BatchedCommand(out, "HSET", key);
        fields.forEach(position -> set.add(fields.keyAt(position), fields.valueAt(position)));
        set.flush();
        hash.forEachDeadline(
                hash.countDue(Long.MAX_VALUE),
                (field, deadline) -> LoggedForms.expireAt(out, key, deadline, List.of(field)));
    }
}
