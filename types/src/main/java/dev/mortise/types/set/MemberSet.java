package dev.mortise.types.set;

import dev.mortise.api.Bytes;
import dev.mortise.api.ScoredElements;
import dev.mortise.api.SettingValues;
import dev.mortise.structures.BytesSet;
import dev.mortise.structures.BytesTable;
import dev.mortise.structures.PackedIntegers;
import dev.mortise.structures.PackedMap;
import dev.mortise.types.collection.PackedLimits;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.ObjDoubleConsumer;

/** A set: sorted integers or a packed run while it is small, and a table from then on. Each member has the score 1. */
public final class MemberSet implements ScoredElements {
    private BytesSet members;

    /** Of the members added since the limits were applied. */
    private int longestAdded;

    /** Until the limits are first applied, the form is only for building, and may give way to a smaller one. */
    private boolean isNew;

    public MemberSet() {
        this(PackedIntegers.empty());
        isNew = true;
    }

    MemberSet(BytesSet members) {
        this.members = members;
    }

    static MemberSet union(List<BytesSet> sets) {
        MemberSet union = new MemberSet();
        union.expect(sets.stream().mapToLong(BytesSet::size).sum());
        for (BytesSet set : sets) {
            set.forEach(position -> union.add(set.keyAt(position)));
        }
        return union;
    }

    /** For reading and removing. Add only through {@link #add}, which may replace this object. */
    public BytesSet members() {
        return members;
    }

    @Override
    public int size() {
        return members.size();
    }

    /** Prepares for about this many additions. */
    void expect(long count) {
        if (isNew && count > PackedLimits.MAX_ADDED_IN_PLACE) {
            members = BytesTable.copyOf(members);
        }
    }

    /** Returns whether the member is new. */
    public boolean add(Bytes member) {
        if (!members.hasRoomFor(member)) {
            if (members.contains(member)) {
                return false;
            }
            makeRoomFor(member);
        }
        boolean added = members.add(member);
        if (added) {
            longestAdded = Math.max(longestAdded, member.length());
        }
        return added;
    }

    private void makeRoomFor(Bytes member) {
        if (members instanceof PackedIntegers integers && PackedMap.canHold(integers)) {
            integers.forEach(position -> longestAdded =
                    Math.max(longestAdded, integers.keyAt(position).length()));
            members = PackedMap.copyOf(integers);
        }
        if (!members.hasRoomFor(member)) {
            members = BytesTable.copyOf(members);
        }
    }

    void applyLimits(SettingValues settings) {
        if (isNew) {
            members = smallestForm(settings);
        } else if (!fitsItsForm(settings)) {
            members = BytesTable.copyOf(members);
        }
        isNew = false;
        longestAdded = 0;
    }

    private boolean fitsItsForm(SettingValues settings) {
        return members instanceof PackedIntegers
                ? size() <= settings.get(SetModule.MAX_INTEGERS)
                : members instanceof BytesTable || SetModule.LIMITS.admit(settings, members, longestAdded);
    }

    private BytesSet smallestForm(SettingValues settings) {
        if (size() <= settings.get(SetModule.MAX_INTEGERS)) {
            BytesSet integers = members instanceof PackedIntegers ? members : PackedIntegers.copyOf(members);
            if (integers != null) {
                return integers;
            }
        }
        if (SetModule.LIMITS.admit(settings, members, longestAdded)) {
            return members instanceof PackedMap ? members : PackedMap.copyOf(members);
        }
        return members instanceof BytesTable ? members : BytesTable.copyOf(members);
    }

    @Override
    public double score(Bytes member) {
        return members.contains(member) ? 1 : Double.NaN;
    }

    @Override
    public void forEach(ObjDoubleConsumer<Bytes> visitor) {
        forEachWhile(() -> true, visitor);
    }

    @Override
    public void forEachWhile(BooleanSupplier condition, ObjDoubleConsumer<Bytes> visitor) {
        for (long at = members.first(); at != BytesSet.NONE && condition.getAsBoolean(); at = members.next(at)) {
            visitor.accept(members.keyAt(at), 1);
        }
    }

    @Override
    public boolean isOrdered() {
        return false;
    }
}
