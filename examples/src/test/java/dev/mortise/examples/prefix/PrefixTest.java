package dev.mortise.examples.prefix;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.mortise.api.RedisModule;
import dev.mortise.testkit.DataTypeContract;
import dev.mortise.testkit.TestClient;
import dev.mortise.testkit.TestServer;
import dev.mortise.testkit.WithMortise;
import java.util.NavigableSet;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

@WithMortise(modules = PrefixModule.class)
class PrefixTest extends DataTypeContract {
    @Override
    protected RedisModule module() {
        return new PrefixModule();
    }

    @Override
    protected void mutate(TestClient client, String key, RandomGenerator random) {
        client.call(random.nextInt(3) == 0 ? "PREFIX.DEL" : "PREFIX.ADD", key, word(random), word(random));
    }

    @Override
    protected void read(TestClient client, String key) {
        client.call("PREFIX.COMPLETE", key, "", 1000);
    }

    private static String word(RandomGenerator random) {
        return random.ints(random.nextInt(7), 'a', 'd')
                .mapToObj(Character::toString)
                .collect(Collectors.joining());
    }

    @Test
    void completesAsASortedSetWould(TestServer server) {
        RandomGenerator random = new SplittableRandom(3);
        NavigableSet<String> model = new TreeSet<>();
        for (int round = 0; round < 3000; round++) {
            String word = word(random);
            boolean adds = random.nextBoolean();
            assertEquals(
                    adds ? model.add(word) : model.remove(word),
                    server.callLong(adds ? "PREFIX.ADD" : "PREFIX.DEL", "words", word) == 1);
            String prefix = word(random);
            assertEquals(
                    model.stream()
                            .filter(candidate -> candidate.startsWith(prefix))
                            .limit(5)
                            .toList(),
                    server.callText("PREFIX.COMPLETE", "words", prefix, 5));
        }
    }
}
