package dev.mortise.types.zset;

import dev.mortise.api.Arguments;
import dev.mortise.api.Bytes;
import dev.mortise.api.Call;
import dev.mortise.api.CommandException;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** The options of {@code ZADD}, some of which {@code GEOADD} has too, and what they make of each member. */
public final class AddOptions {
    /** The option words, each at the bit that stands for it. */
    private static final List<String> WORDS = List.of("NX", "XX", "CH", "GT", "LT", "INCR");

    private static final int NX = 1;
    private static final int XX = 1 << 1;
    private static final int CH = 1 << 2;
    private static final int GT = 1 << 3;
    private static final int LT = 1 << 4;
    private static final int INCR = 1 << 5;

    private int flags;

    private AddOptions(Arguments args, int wordCount, int flags) {
        this.flags = flags;
        boolean more = true;
        while (more) {
            more = args.hasNext() && startsWithLetter(args.peek(0)) && readWord(args, wordCount);
        }
    }

    /** Reads {@code NX}, {@code XX} and {@code CH}. */
    public static AddOptions readBasic(Arguments args) {
        return new AddOptions(args, 3, 0);
    }

    static AddOptions read(Arguments args, boolean increments) {
        return new AddOptions(args, WORDS.size(), increments ? INCR : 0);
    }

    private static boolean startsWithLetter(Bytes word) {
        return !word.isEmpty() && word.get(0) > '9';
    }

    private boolean readWord(Arguments args, int wordCount) {
        for (int bit = 0; bit < wordCount; bit++) {
            if (args.nextIs(WORDS.get(bit))) {
                flags |= 1 << bit;
                return true;
            }
        }
        return false;
    }

    public boolean excludesEveryMember() {
        return has(NX) && has(XX);
    }

    boolean increments() {
        return has(INCR);
    }

    void check(int entryCount) {
        if (excludesEveryMember()) {
            throw new CommandException("ERR XX and NX options at the same time are not compatible");
        }
        if (Integer.bitCount(flags & (NX | GT | LT)) > 1) {
            throw new CommandException("ERR GT, LT, and/or NX options at the same time are not compatible");
        }
        if (has(INCR) && entryCount > 1) {
            throw new CommandException("ERR INCR option supports a single increment-element pair");
        }
    }

    /** Reads entries, each a score and then a member, adds those that the options admit, and replies. */
    public void addAll(Call call, Bytes key, int count, ToDoubleFunction<Arguments> scoreReader) {
        Bytes[] members = new Bytes[count];
        double[] scores = new double[count];
        for (int i = 0; i < count; i++) {
            scores[i] = scoreReader.applyAsDouble(call.args());
            members[i] = call.args().next();
        }
        apply(call, key, members, scores);
    }

    private void apply(Call call, Bytes key, Bytes[] members, double[] scores) {
        ZSet set = call.keys().writeOrCreate(key, SortedSetModule.TYPE);
        int added = 0;
        int moved = 0;
        double score = Double.NaN;
        for (int i = 0; i < members.length; i++) {
            double current = (flags & ~CH) == 0 ? Double.NaN : set.members().score(members[i]);
            if (has(INCR) && !has(NX) && Double.isInfinite(current) && current == -scores[i]) {
                call.keys().leaveUnchanged(key); // Or the engine would log the whole set.
                throw ZSet.notANumber();
            }
            score = admitted(current, scores[i]);
            if (!Double.isNaN(score)) {
                double old = set.put(members[i], score);
                added += Double.isNaN(old) ? 1 : 0;
                moved += old < score || old > score ? 1 : 0;
            }
        }
        if (added + moved == 0) {
            call.keys().leaveUnchanged(key);
        } else {
            call.event(SortedSetModule.TYPE, has(INCR) ? "zincr" : "zadd", key);
        }
        if (!has(INCR)) {
            call.reply().integer(has(CH) ? added + moved : added);
        } else if (Double.isNaN(score)) {
            call.reply().nil();
        } else {
            call.reply().decimal(score);
        }
    }

    /** The score that a member gets, or NaN if it is left alone. */
    private double admitted(double old, double given) {
        if (Double.isNaN(old)) {
            return has(XX) ? Double.NaN : given;
        }
        double score = has(INCR) ? old + given : given;

        return has(NX) || (has(GT) && score <= old) || (has(LT) && score >= old) ? Double.NaN : score;
    }

    private boolean has(int flag) {
        return (flags & flag) != 0;
    }
}
