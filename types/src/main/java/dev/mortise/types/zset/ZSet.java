package dev.mortise.types.zset;

import dev.mortise.api.Bytes;
import dev.mortise.api.CommandException;
import dev.mortise.api.ScoredElements;
import dev.mortise.api.SettingValues;
import dev.mortise.structures.PackedScores;
import dev.mortise.structures.ScoreCursor;
import dev.mortise.structures.ScoreTree;
import dev.mortise.structures.ScoredMembers;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.ObjDoubleConsumer;

/** A sorted set: packed into its key's record while it is small, and a tree from then on. */
public final class ZSet implements ScoredElements {
    /** Whatever the settings, as a command that fills a packed set takes quadratic time. Redis's defaults fit. */
    private static final int MAX_PACKED_BYTES = 16 * 1024;

    private ScoredMembers members;
    /** Of the members added since it was unpacked. The others have met the limit before. */
    private int longestAdded;

    public ZSet() {
        this(PackedScores.empty());
    }

    ZSet(ScoredMembers members) {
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
    public void scores(Bytes[] elements, int count, double[] scores) {
        if (members instanceof ScoreTree tree) {
            tree.scores(elements, count, scores);
        } else {
            ScoredElements.super.scores(elements, count, scores);
        }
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
        if (members instanceof PackedScores packed
                && PackedScores.bytesFor(member) > MAX_PACKED_BYTES - packed.usedBytes()) {
            promote();
        }
        double old = members.put(member, score + 0.0); // Drops the sign of zero, as Redis does in a small set.
        if (Double.isNaN(old)) {
            longestAdded = Math.max(longestAdded, member.length());
        }
        return old;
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

    private void promote() {
        ScoreTree tree = new ScoreTree();
        members.scan(0, size(), tree::put);
        members = tree;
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

    @Override
    public void forEachElement(int from, int count, Consumer<Bytes> visitor) {
        forEach(from, count, 1, (member, score) -> visitor.accept(member));
    }

    @Override
    public void forEachWhile(BooleanSupplier condition, ObjDoubleConsumer<Bytes> visitor) {
        if (size() > 0) {
            for (ScoreCursor cursor = members.at(0);
                    cursor.rank() < size() && condition.getAsBoolean();
                    cursor.move(1)) {
                visitor.accept(cursor.member(), cursor.score());
            }
        }
    }

    ZSet copy() {
        return new ZSet(members.copy());
    }

    long memory() {
        return 24 + members.memory();
    }
}
