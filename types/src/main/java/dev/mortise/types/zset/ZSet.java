package dev.mortise.types.zset;

import dev.mortise.api.Bytes;
import dev.mortise.api.CommandException;
import dev.mortise.api.Encoding;
import dev.mortise.api.ScoredElements;
import dev.mortise.api.SettingValues;
import dev.mortise.structures.PackedScores;
import dev.mortise.structures.ScoreCursor;
import dev.mortise.structures.ScoreTree;
import dev.mortise.structures.ScoredMembers;
import java.util.function.ObjDoubleConsumer;

/** A sorted set: packed into its key's record while it is small, and a tree from then on. */
public final class ZSet implements ScoredElements {
    private ScoredMembers members;
    /** Of the members added since it was unpacked. The others have met the limit before. */
    private int longestAdded;

    public ZSet() {
        this(PackedScores.empty());
    }

    private ZSet(ScoredMembers members) {
        this.members = members;
    }

    static ZSet unpack(Bytes bytes) {
        return new ZSet(PackedScores.view(bytes));
    }

    Bytes pack() {
        return ((PackedScores) members).bytes();
    }

    boolean isPacked() {
        return members instanceof PackedScores;
    }

    /** For reading and removing. Add only through {@link #put}, which may replace this object. */
    public ScoredMembers members() {
        return members;
    }

    @Override
    public int size() {
        return members.size();
    }

    @Override
    public double score(Bytes member) {
        return members.score(member);
    }

    @Override
    public boolean isOrdered() {
        return true;
    }

    /** Adds or moves a member, and returns its old score, or NaN if it is new. */
    public double put(Bytes member, double score) {
        if (Double.isNaN(score)) {
            throw notANumber();
        }
        if (members instanceof PackedScores packed) {
            if (PackedScores.bytesFor(member) <= Encoding.MAX_INLINE_LENGTH - packed.usedBytes()) {
                double old =
                        packed.put(member, score + 0.0); // As in Redis, a small set does not keep the sign of zero.
                longestAdded = Double.isNaN(old) ? Math.max(longestAdded, member.length()) : longestAdded;
                return old;
            }
            promote();
        }
        return members.put(member, score);
    }

    static CommandException notANumber() {
        return new CommandException("ERR resulting score is not a number (NaN)");
    }

    void applyLimits(SettingValues settings) {
        if (isPacked()
                && (size() > settings.get(SortedSetModule.MAX_PACKED_ENTRIES)
                        || longestAdded > settings.get(SortedSetModule.MAX_PACKED_LENGTH))) {
            promote();
        }
    }

    void promote() {
        if (isPacked()) {
            ScoreTree tree = new ScoreTree();
            members.scan(0, size(), tree::put);
            members = tree;
        }
    }

    /** Visits entries in order from a rank on, upwards if {@code step} is 1 and downwards if it is -1. */
    public void forEach(int firstRank, int count, int step, ObjDoubleConsumer<Bytes> visitor) {
        if (count > 0) {
            ScoreCursor cursor = members.at(firstRank, step * count);
            for (int left = count; left > 0; left--, cursor.move(step)) {
                visitor.accept(cursor.member(), cursor.score());
            }
        }
    }

    /** Visits every entry, from the lowest up. */
    @Override
    public void forEach(ObjDoubleConsumer<Bytes> visitor) {
        forEach(0, size(), 1, visitor);
    }

    ZSet copy() {
        return new ZSet(members.copy());
    }

    long memory() {
        return 24 + members.memory();
    }
}
