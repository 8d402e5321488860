package dev.mortise.examples;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.mortise.api.DataType;
import dev.mortise.api.RedisModule;
import dev.mortise.api.Registry;
import dev.mortise.kryo.KryoCodec;
import dev.mortise.testkit.DataTypeContract;
import dev.mortise.testkit.TestClient;
import dev.mortise.testkit.TestServer;
import dev.mortise.testkit.WithMortise;
import java.util.HashMap;
import java.util.Map;
import java.util.random.RandomGenerator;
import org.junit.jupiter.api.Test;

@WithMortise(modules = CartModule.class)
class CartTest extends DataTypeContract {
    @Override
    protected RedisModule module() {
        return new CartModule();
    }

    @Override
    protected void mutate(TestClient client, String key, RandomGenerator random) {
        client.call("CART.SET", key, "item-" + random.nextInt(30), random.nextInt(4), random.nextInt(1000));
    }

    @Test
    void cartsOfTheOldVersionAreMigratedWhileRunning() {
        DataType<CartModule.OldCart> oldType = DataType.of("cart-kryo", () -> new CartModule.OldCart(new HashMap<>()))
                .memory(cart -> 100)
                .codec(KryoCodec.of(CartModule.OldCart.class));
        RedisModule oldModule = new RedisModule() {
            @Override
            public void register(Registry registry) {
                registry.type(oldType);
            }

            @Override
            public String name() {
                return "cart";
            }
        };
        try (TestServer server = TestServer.start(() -> oldModule)) {
            server.write("cart", oldType, cart -> cart.quantities().put("tea", 2));
            server.replace(CartModule::new);
            server.call("CART.SET", "cart", "milk", 3, 99);
            server.crash();
            assertEquals(Map.of("tea", 2L, "milk", 3L), server.callText("CART.ITEMS", "cart"));
            assertEquals(297, server.callLong("CART.TOTAL", "cart"));
        }
    }
}
