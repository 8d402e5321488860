package dev.mortise.types.zset;

import dev.mortise.api.Arguments;
import dev.mortise.api.Prefetcher;
import dev.mortise.structures.ScoreTree;
import dev.mortise.structures.SeededHash;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** Prefetches for commands that name a member, and perhaps a score to move it to. */
public final class ZSetPrefetcher implements Prefetcher<ZSet> {

    /** Reads a command's arguments up to its first member, and returns the new score, or NaN if it has none. */
    private final ToDoubleFunction<Arguments> scoreReader;

    public ZSetPrefetcher(ToDoubleFunction<Arguments> scoreReader) {
        this.scoreReader = scoreReader;
    }

    @Override
    public long prefetch(ZSet set, List<Arguments> commands) {
        if (!(set.members() instanceof ScoreTree tree)) {
            return 0;
        }
        int[] hashes = new int[commands.size()];
        double[] scores = new double[hashes.length];
        int scoreCount = 0;
        for (int i = 0; i < hashes.length; i++) {
            double score = scoreReader.applyAsDouble(commands.get(i));
            hashes[i] = SeededHash.of(commands.get(i).next());
            if (!Double.isNaN(score)) {
                scores[scoreCount++] = score;
            }
        }
        return tree.prefetch(hashes, hashes.length, scores, scoreCount);
    }
}
