package dev.mortise.examples;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.mortise.api.RedisModule;
import dev.mortise.testkit.DataTypeContract;
import dev.mortise.testkit.TestClient;
import dev.mortise.testkit.TestServer;
import dev.mortise.testkit.WithMortise;
import java.util.List;
import java.util.random.RandomGenerator;
import org.junit.jupiter.api.Test;

@WithMortise(modules = NewTypeModule.class)
class NewTypeTest extends DataTypeContract {
    @Override
    protected RedisModule module() {
        return new NewTypeModule();
    }

    @Override
    protected void mutate(TestClient client, String key, RandomGenerator random) {
        client.call("NTINSERT", key, random.nextLong(), random.nextInt(100));
    }

    @Test
    void isReachedDirectlyAndLogged(TestServer server) {
        server.write("list", NewTypeModule.TYPE, list -> {
            list.push(7);
            return true;
        });
        server.crash();
        assertEquals(
                List.of(7L),
                server.read(
                        "list",
                        NewTypeModule.TYPE,
                        list -> list.values().boxed().toList()));
    }
}
