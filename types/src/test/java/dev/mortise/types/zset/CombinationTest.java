package dev.mortise.types.zset;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.mortise.api.Bytes;
import dev.mortise.api.ScoredElements;
import dev.mortise.structures.ScoreTree;
import dev.mortise.types.zset.Combination.Aggregate;
import dev.mortise.types.zset.Combination.Operation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What passes the {@link Sieve} in batches, against maps. */
class CombinationTest {
    private static final double[] WEIGHTS = {1, 2, -3};

    private final RandomGenerator random = new SplittableRandom(1);

    @ParameterizedTest
    @ValueSource(ints = {1, 127, 128, 129, 256, 700})
    void intersectionsAndDifferencesAgreeWithMaps(int universe) {
        for (int round = 0; round < 20; round++) {
            List<Map<Bytes, Double>> models = List.of(model(universe), model(universe), model(universe));
            List<ScoredElements> sets = new ArrayList<>();
            models.forEach(model -> sets.add(setOf(model)));
            Map<Bytes, Double> common = new HashMap<>(models.getFirst());
            Map<Bytes, Double> rest = new HashMap<>(models.getFirst());
            for (int i = 1; i < models.size(); i++) {
                Map<Bytes, Double> other = models.get(i);
                double weight = WEIGHTS[i];
                common.keySet().retainAll(other.keySet());
                common.replaceAll((member, sum) -> sum + weight * other.getOrDefault(member, Double.NaN));
                rest.keySet().removeAll(other.keySet());
            }
            Combination combination = new Combination(sets, WEIGHTS, Aggregate.SUM);
            assertEquals(common, result(combination, Operation.INTERSECTION));
            assertEquals(rest, result(combination, Operation.DIFFERENCE));
            long limit = 1 + random.nextLong(universe);
            assertEquals(Math.min(limit, common.size()), combination.countCommon(limit));
        }
    }

    private Map<Bytes, Double> model(int universe) {
        Map<Bytes, Double> model = new HashMap<>();
        int quarters = random.nextInt(7);
        boolean inOrder = random.nextBoolean();
        for (int i = 0; i < universe; i++) {
            if (random.nextInt(4) < quarters) {
                model.put(Bytes.of(i), 1.0 + (inOrder ? i : random.nextInt(50)));
            }
        }
        return model;
    }

    private ZSet setOf(Map<Bytes, Double> model) {
        ZSet set = random.nextInt(3) == 0 ? new ZSet() : new ZSet(new ScoreTree());
        model.forEach(set::put);
        return set;
    }

    private static Map<Bytes, Double> result(Combination combination, Operation operation) {
        return combination.sorted(operation).stream()
                .collect(Collectors.toMap(entry -> entry.member, entry -> entry.score));
    }
}
