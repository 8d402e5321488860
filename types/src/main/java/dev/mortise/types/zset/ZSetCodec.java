package dev.mortise.types.zset;

import dev.mortise.api.Bytes;
import dev.mortise.api.CommandException;
import dev.mortise.api.MalformedDataException;
import dev.mortise.api.Numbers;
import dev.mortise.api.Rewriter;
import dev.mortise.api.ValueReader;
import dev.mortise.api.ValueWriter;
import dev.mortise.structures.ScoreTreeBuilder;
import dev.mortise.types.collection.BatchedCommand;
import dev.mortise.types.packed.PackedLists;
import java.util.List;

/** Sorted sets in RDB files and in rewritten logs. */
final class ZSetCodec {
    static final int TEXT_SCORES = 3;
    /** The one that is written, whatever the size: every Redis since 4.0 reads it, and packs a small set itself. */
    static final int BINARY_SCORES = 5;

    static final int ZIPLIST = 12;
    static final int LISTPACK = 17;

    /** So many members never fit the packed form. */
    private static final int MIN_BUILT_IN_BULK = 2048;

    private ZSetCodec() {}

    /** Highest first, which Redis loads fastest. */
    static void save(ZSet set, ValueWriter out) {
        out.writeUnsigned(set.size());
        set.forEach(set.size() - 1, set.size(), -1, (member, score) -> {
            out.writeBytes(member);
            out.writeDouble(score);
        });
    }

    static ZSet load(ValueReader in) {
        return switch (in.version()) {
            case ZIPLIST -> fromPairs(PackedLists.ziplist(in.readBytes()));
            case LISTPACK -> fromPairs(PackedLists.listpack(in.readBytes()));
            default -> fromEntries(in);
        };
    }

    private static ZSet fromEntries(ValueReader in) {
        int count = in.readCount();
        if (count >= MIN_BUILT_IN_BULK) {
            return inBulk(in, count);
        }
        return addEntries(new ZSet(), in, count);
    }

    /** Entries come highest first since Redis 4. From the first that does not, they are added one by one. */
    private static ZSet inBulk(ValueReader in, int count) {
        ScoreTreeBuilder tree = new ScoreTreeBuilder(member -> {
            throw appearsTwice(member);
        });
        for (int left = count; left > 0; left--) {
            Bytes member = in.readView();
            double score = readScore(in);
            if (Double.isNaN(score) || !tree.add(member, score + 0.0)) {
                ZSet set = new ZSet(tree.build());
                add(set, member, score);
                return addEntries(set, in, left - 1);
            }
        }
        return new ZSet(tree.build());
    }

    private static ZSet addEntries(ZSet set, ValueReader in, int count) {
        for (int left = count; left > 0; left--) {
            add(set, in.readView(), readScore(in));
        }
        return set;
    }

    private static double readScore(ValueReader in) {
        return in.version() == TEXT_SCORES ? readTextScore(in) : in.readDouble();
    }

    private static double readTextScore(ValueReader in) {
        int length = in.readRaw(1)[0] & 0xFF;
        return switch (length) {
            case 253 -> Double.NaN;
            case 254 -> Double.POSITIVE_INFINITY;
            case 255 -> Double.NEGATIVE_INFINITY;
            default -> parseScore(Bytes.wrap(in.readRaw(length)));
        };
    }

    private static ZSet fromPairs(List<Bytes> elements) {
        if (elements.size() % 2 != 0) {
            throw new MalformedDataException("a member has no score");
        }
        ZSet set = new ZSet();
        for (int i = 0; i < elements.size(); i += 2) {
            Bytes member = elements.get(i);
            double score = parseScore(elements.get(i + 1));
            add(set, member, score);
            if (set.members().countBefore(score, member) != set.size() - 1) {
                throw new MalformedDataException("the member " + member.quoted() + " is out of order");
            }
        }
        return set;
    }

    private static double parseScore(Bytes text) {
        try {
            return Numbers.parseDouble(text);
        } catch (CommandException e) {
            throw new MalformedDataException("the score " + text.quoted() + " is not a number", e);
        }
    }

    private static void add(ZSet set, Bytes member, double score) {
        if (Double.isNaN(score)) {
            throw new MalformedDataException("the score of " + member.quoted() + " is not a number");
        }

        if (!Double.isNaN(set.put(member, score))) {
            throw appearsTwice(member);
        }
    }

    private static MalformedDataException appearsTwice(Bytes member) {
        return new MalformedDataException("the member " + member.quoted() + " appears twice");
    }

    static void rewrite(Bytes key, ZSet set, Rewriter.Commands out) {
        BatchedCommand add = new BatchedCommand(out, "ZADD", key);
        set.forEach((member, score) -> add.add(score, member));
        add.flush();
    }
}
