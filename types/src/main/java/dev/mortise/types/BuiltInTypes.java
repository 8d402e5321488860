package dev.mortise.types;

import dev.mortise.api.Registry;
import dev.mortise.types.bitmap.BitmapModule;
import dev.mortise.types.geo.GeoModule;
import dev.mortise.types.hash.HashModule;
import dev.mortise.types.hyperloglog.HyperLogLogModule;
import dev.mortise.types.list.ListModule;
import dev.mortise.types.set.SetModule;
import dev.mortise.types.sort.SortModule;
import dev.mortise.types.stream.StreamModule;
import dev.mortise.types.string.StringModule;
import dev.mortise.types.zset.SortedSetModule;

/** Registers every built-in type with its commands. */
public final class BuiltInTypes {
    private BuiltInTypes() {}

    public static void register(Registry registry) {
        new StringModule().register(registry);
        new BitmapModule().register(registry);
        new HyperLogLogModule().register(registry);
        new SortedSetModule().register(registry);
        new GeoModule().register(registry);
        new ListModule().register(registry);
        new SortModule().register(registry);
        new StreamModule().register(registry);
        new HashModule().register(registry);
        new SetModule().register(registry);
        SettingsWithoutEffect.register(registry);
    }
}
