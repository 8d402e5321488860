package dev.mortise.types.collection;

import dev.mortise.structures.SeededHash;
import dev.mortise.structures.BytesSet;
import dev.mortise.structures.BytesTable;
import java.util.function.Function;
import java.util.List;
import dev.mortise.api.Prefetcher;
import dev.mortise.api.Arguments;


/**
 * Prefetches for commands that name a member or field right after their key.
 *
 * @param <T> the class of the values
 */
public record TablePrefetcher<T>(Function<T, BytesSet> content) implements Prefetcher<T> {
    @Override
    public long prefetch(T value, List<Arguments> commands) {
        if (!(content.apply(value) instanceof BytesTable table) || table.size() < BytesTable.MIN_PREFETCHED_SIZE) {
            return 0;
        }
        int[] hashes = new int[commands.size()];
        for (int i = 0; i < hashes.length; i++) {
            hashes[i] = SeededHash.of(commands.get(i).next());
        }
        return table.prefetch(hashes);
    }
}
