package dev.mortise.scripting.libraries;

import dev.mortise.scripting.lua.Lua;
import dev.mortise.scripting.lua.LuaError;
import java.util.concurrent.ThreadLocalRandom;

/** {@code math.random} by {@code drand48}, so that a seed gives the numbers that it gives in Redis. A seed lasts for one script. */
public final class RandomNumbers {
    private static final long MULTIPLIER = 0x5DEECE66DL;
    private static final long MASK = (1L << 48) - 1;

    private final Lua lua;
    private long state;
    private boolean seeded;

    public RandomNumbers(Lua lua) {
        this.lua = lua;
    }

    /** Adds the two functions to the table on top of the stack. */
    public void define() {
        lua.define("random", this::random);
        lua.define("randomseed", () -> {
            state = (long) (int) (long) lua.numberArgument(1) << 16 | 0x330E;
            seeded = true;
            return 0;
        });
    }

    public void reset() {
        seeded = false;
    }

    private int random() {
        state = ((seeded ? state : ThreadLocalRandom.current().nextLong()) * MULTIPLIER + 0xB) & MASK;
        double fraction = (double) ((state >>> 17) % Integer.MAX_VALUE) / Integer.MAX_VALUE;
        int arguments = lua.top();
        if (arguments > 2) {
            throw new LuaError("wrong number of arguments");
        }
        if (arguments == 0) {
            lua.push(fraction);
            return 1;
        }
        double low = arguments == 1 ? 1 : (double) (long) lua.numberArgument(1);
        double high = (double) (long) lua.numberArgument(arguments);
        if (low > high) {
            throw lua.badArgument(arguments, "interval is empty");
        }
        lua.push(Math.floor(fraction * (high - low + 1)) + low);
        return 1;
    }
}
