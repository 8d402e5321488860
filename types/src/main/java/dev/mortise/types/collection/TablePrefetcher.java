package dev.mortise.types.collection;

import dev.mortise.api.Arguments;
import dev.mortise.api.Prefetcher;
import dev.mortise.structures.BytesSet;
import dev.mortise.structures.BytesTable;
import dev.mortise.structures.SeededHash;
import java.util.List;
import java.util.function.Function;

/**
 * Prefetches for commands that name a member or field right after their key.
 *
 * @param <T> the class of the values
 */
public record TablePrefetcher<T>(Function<T, BytesSet> content) implements Prefetcher<T> {
    @Override
    public long prefetch(T value, List<Arguments> commands) {
        if (!(content.apply(value) instanceof BytesTable table)) {
            return 0;
        }
        int[] hashes = new int[commands.size()];
        for (int i = 0; i < hashes.length; i++) {
            hashes[i] = SeededHash.of(commands.get(i).next());
        }
        return table.prefetch(hashes);
    }
}
