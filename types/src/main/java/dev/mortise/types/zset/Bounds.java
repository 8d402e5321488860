package dev.mortise.types.zset;

import dev.mortise.api.Bytes;
import dev.mortise.api.CommandException;
import dev.mortise.api.Numbers;
import dev.mortise.structures.ScoredMembers;
import java.util.function.ToIntFunction;

/** Reads one end of an interval, as the function that counts the entries before it. */
final class Bounds {
    private Bounds() {}

    /** A score, which a leading {@code (} excludes. */
    static ToIntFunction<ScoredMembers> score(Bytes word, boolean upper) {
        boolean excluded = !word.isEmpty() && word.get(0) == '(';
        double score = parseScore(excluded ? word.slice(1, word.length()) : word);
        if (upper == excluded) {
            return members -> members.countBelow(score);
        }
        return score == Double.POSITIVE_INFINITY
                ? ScoredMembers::size
                : members -> members.countBelow(Math.nextUp(score));
    }

    /** Redis is more lenient here than with a score: it skips leading blanks, and takes a number out of range. */
    private static double parseScore(Bytes text) {
        try {
            return text.isEmpty() ? 0 : Numbers.parseLooseDouble(text);
        } catch (CommandException e) {
            throw new CommandException("ERR min or max is not a float");
        }
    }

    /** {@code -} or {@code +} for an end of the set, or a member after {@code [}, or after {@code (} to exclude it. */
    static ToIntFunction<ScoredMembers> member(Bytes word, boolean upper) {
        if (word.is("-") || word.is("+")) {
            return word.is("-") ? members -> 0 : ScoredMembers::size;
        }
        if (word.isEmpty() || (word.get(0) != '(' && word.get(0) != '[')) {
            throw new CommandException("ERR min or max not valid string range item");
        }
        // What follows a member directly is that member and a zero byte.
        boolean liesAfterMember = upper == (word.get(0) == '[');
        byte[] bound = new byte[word.length() - 1 + (liesAfterMember ? 1 : 0)];
        word.slice(1, word.length()).copyTo(bound, 0);
        return members -> countBefore(members, Bytes.wrap(bound));
    }

    private static int countBefore(ScoredMembers members, Bytes member) {
        int low = 0;
        int high = members.size();
        double lowest = high == 0 ? 0 : members.at(0).score();
        if (high > 0 && lowest == members.at(high - 1).score()) {
            return members.countBefore(lowest, member);
        }
        // With different scores the result means something only if the members happen to be in order too.
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (members.at(middle).member().compareTo(member) < 0) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }
}
