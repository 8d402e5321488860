package dev.mortise.examples;

import dev.mortise.api.Bytes;
import dev.mortise.api.Call;
import dev.mortise.api.DataType;
import dev.mortise.api.RedisModule;
import dev.mortise.api.Registry;
import dev.mortise.kryo.KryoCodec;
import java.util.LinkedHashMap;
import java.util.Map;

/** A shopping cart with no code to save or load it. Version 0 had only quantities, and its data is migrated as it loads. */
public final class CartModule implements RedisModule {
    record Line(long quantity, long unitCents) {}

    static final class Cart {
        final Map<String, Line> lines = new LinkedHashMap<>();
    }

    /** The class of version 0, which stays for as long as such data may. */
    record OldCart(Map<String, Integer> quantities) {
        Cart withUnknownPrices() {
            Cart cart = new Cart();
            quantities.forEach((item, quantity) -> cart.lines.put(item, new Line(quantity, 0)));
            return cart;
        }
    }

    static final DataType<Cart> TYPE = DataType.of("cart-kryo", Cart::new)
            .memory(cart -> 100 + 130L * cart.lines.size())
            .emptyWhen(cart -> cart.lines.isEmpty())
            .codec(KryoCodec.of(OldCart.class).migrateTo(Cart.class, OldCart::withUnknownPrices));

    private static final long MAX_NUMBER = 1_000_000;

    @Override
    public void register(Registry registry) {
        registry.type(TYPE);
        registry.write("CART.SET")
                .key("key")
                .string("item")
                .integer("quantity")
                .integer("unit-cents")
                .run(CartModule::set);
        registry.read("CART.ITEMS").key("key").run(call -> {
            Map<String, Line> lines = call.keys().readOrNew(call.args().next(), TYPE).lines;
            call.reply().map(lines.size());
            lines.forEach((item, line) -> {
                call.reply().text(item);
                call.reply().integer(line.quantity);
            });
        });
        registry.read("CART.TOTAL")
                .key("key")
                .run(call -> call.reply()
                        .integer(call.keys().readOrNew(call.args().next(), TYPE).lines.values().stream()
                                .mapToLong(line -> line.quantity * line.unitCents)
                                .sum()));
    }

    /** A quantity of 0 removes the item. Replies with the number of lines. */
    private static void set(Call call) {
        Bytes key = call.args().next();
        String item = call.args().nextString();
        Line line = new Line(call.args().nextBetween(0, MAX_NUMBER), call.args().nextBetween(0, MAX_NUMBER));
        Cart cart = call.keys().writeOrCreate(key, TYPE);
        cart.lines.compute(item, (same, old) -> line.quantity == 0 ? null : line);
        call.reply().integer(cart.lines.size());
    }

    @Override
    public int version() {
        return 2;
    }
}
