package dev.mortise.types.hash;

import dev.mortise.api.Bytes;
import dev.mortise.api.Fields;
import dev.mortise.api.Keys;
import dev.mortise.api.SettingValues;
import dev.mortise.structures.BytesMap;
import dev.mortise.structures.BytesTable;
import dev.mortise.structures.LittleEndian;
import dev.mortise.structures.PackedMap;
import dev.mortise.structures.PackedScores;
import dev.mortise.structures.ScoreCursor;
import dev.mortise.structures.ScoreTree;
import dev.mortise.structures.ScoredMembers;
import dev.mortise.types.collection.PackedLimits;
import java.util.Objects;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A hash: a packed run while it is small, and a table from then on.
 *
 * <p>The fields that have a deadline are also kept in the order of their deadlines. So a hash without any pays nothing,
 * the earliest is at hand, and setting one takes logarithmic time.
 */
public final class Hash implements Fields {
    /** Redis's latest deadline for a field, in the year 4199. A score holds it exactly. */
    static final long MAX_DEADLINE = (1L << 46) - 1;

    private static final int MAX_PACKED_DEADLINE_BYTES = 4096;

    private BytesMap fields;

    /** Null rather than empty. */
    private @Nullable ScoredMembers deadlines;

    /** Of the fields and values put since the limits were applied. */
    private int longestAdded;

    /** Whether the table is only for building, and gives way to a packed run if the limits allow. */
    private boolean provisional;

    public Hash() {
        this(PackedMap.empty(), null);
    }

    private Hash(BytesMap fields, @Nullable ScoredMembers deadlines) {
        this.fields = fields;
        this.deadlines = deadlines;
    }

    /** For reading only. */
    public BytesMap fields() {
        return fields;
    }

    public int size() {
        return fields.size();
    }

    @Override
    public @Nullable Bytes field(Bytes name) {
        return fields.get(name);
    }

    /** Prepares for about this many additions. */
    void expect(int count) {
        if (count > PackedLimits.MAX_ADDED_IN_PLACE && size() == 0) {
            fields = new BytesTable();
            provisional = true;
        }
    }

    /** Sets a field, which loses any deadline, and returns whether it is new. */
    public boolean put(Bytes field, Bytes value) {
        persist(field);
        return putKeepingDeadline(field, value);
    }

    /** Returns whether the field is new. */
    public boolean putKeepingDeadline(Bytes field, Bytes value) {
        if (!fields.hasRoomFor(field, value)) {
            fields = BytesTable.copyOf(fields);
        }
        longestAdded = Math.max(longestAdded, Math.max(field.length(), value.length()));
        return fields.put(field, value);
    }

    /** Returns whether the field was there. */
    public boolean remove(Bytes field) {
        persist(field);
        return fields.remove(field);
    }

    /** A Unix time in milliseconds, or {@link Keys#NO_DEADLINE}, which an absent field has too. */
    public long deadline(Bytes field) {
        double deadline = deadlines == null ? Double.NaN : deadlines.score(field);
        return Double.isNaN(deadline) ? Keys.NO_DEADLINE : (long) deadline;
    }

    /** The field must exist. Valkey allows later deadlines than Redis, which become Redis's latest. */
    void expireAt(Bytes field, long deadline) {
        if (deadlines == null) {
            deadlines = PackedScores.empty();
        }
        if (deadlines instanceof PackedScores packed
                && field.length() > MAX_PACKED_DEADLINE_BYTES - packed.usedBytes()) {
            deadlines = new ScoreTree();
            packed.scan(0, packed.size(), deadlines::put);
        }
        deadlines.put(field, (double) Math.min(deadline, MAX_DEADLINE));
    }

    /** Removes a field's deadline, and returns whether it had one. */
    boolean persist(Bytes field) {
        if (deadlines == null || Double.isNaN(deadlines.remove(field))) {
            return false;
        }
        if (deadlines.size() == 0) {
            deadlines = null;
        }
        return true;
    }

    long nextDeadline() {
        return deadlines == null ? Keys.NO_DEADLINE : (long) deadlines.at(0).score();
    }

    /** Counts the fields whose deadline is before a time. */
    int countDue(long now) {
        return deadlines == null ? 0 : deadlines.countBelow((double) now);
    }

    /** Visits the first fields in the order of their deadlines. */
    void forEachDeadline(int count, ObjLongConsumer<Bytes> visitor) {
        if (deadlines != null) {
            for (ScoreCursor cursor = deadlines.at(0, count); cursor.rank() < count; cursor.move(1)) {
                visitor.accept(cursor.member(), (long) cursor.score());
            }
        }
    }

    /** Removes the fields with the earliest deadlines. */
    void removeEarliest(int count) {
        if (count == size()) {
            fields = PackedMap.empty();
        } else {
            forEachDeadline(count, (field, deadline) -> fields.remove(field));
        }
        if (deadlines != null && count < deadlines.size()) {
            deadlines.removeRange(0, count);
        } else {
            deadlines = null;
        }
    }

    void applyLimits(SettingValues settings) {
        if (isPacked() || provisional) {
            boolean packs = HashModule.LIMITS.admit(settings, fields, longestAdded);
            if (packs != isPacked()) {
                fields = packs ? PackedMap.copyOf(fields) : BytesTable.copyOf(fields);
            }
        }
        provisional = false;
        longestAdded = 0;
    }

    boolean isPacked() {
        return fields instanceof PackedMap;
    }

    boolean hasDeadlines() {
        return deadlines != null;
    }

    boolean fitsInline() {
        return deadlines == null && fields instanceof PackedMap run && run.usedBytes() <= PackedLimits.MAX_INLINE_BYTES;
    }

    Bytes pack() {
        return ((PackedMap) fields).bytes();
    }

    static Hash unpack(Bytes bytes) {
        return new Hash(PackedMap.view(bytes), null);
    }

    boolean fitsInlineWithDeadlines() {
        return deadlines instanceof PackedScores times
                && fields instanceof PackedMap run
                && run.usedBytes() + times.usedBytes() <= PackedLimits.MAX_INLINE_BYTES;
    }

    /** The length of the fields in four bytes, the fields, and the deadlines. */
    Bytes packWithDeadlines() {
        Bytes run = pack();
        Bytes times = ((PackedScores) Objects.requireNonNull(deadlines)).bytes();
        byte[] packed = new byte[Integer.BYTES + run.length() + times.length()];
        LittleEndian.putInt(packed, 0, run.length());
        run.copyTo(packed, Integer.BYTES);
        times.copyTo(packed, Integer.BYTES + run.length());
        return Bytes.wrap(packed);
    }

    static Hash unpackWithDeadlines(Bytes bytes) {
        int border = Integer.BYTES + LittleEndian.getInt(bytes.array(), bytes.offset());
        return new Hash(
                PackedMap.view(bytes.slice(Integer.BYTES, border)),
                PackedScores.view(bytes.slice(border, bytes.length())));
    }

    Hash copy() {
        return new Hash(fields.copy(), deadlines == null ? null : deadlines.copy());
    }

    long memory() {
        return 32 + fields.memory() + (deadlines == null ? 0 : deadlines.memory());
    }
}
