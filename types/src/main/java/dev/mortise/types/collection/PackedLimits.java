package dev.mortise.types.collection;

import dev.mortise.api.Registry;
import dev.mortise.api.Setting;
import dev.mortise.api.SettingValues;
import dev.mortise.structures.BytesSet;
import dev.mortise.structures.PackedMap;

/** The two settings that say how large a value may be and stay a {@link PackedMap}. */
public record PackedLimits(Setting<Integer> entries, Setting<Long> length) {
    /** A write to an inline value copies all of it, so a longer one is better off as an object. */
    public static final int MAX_INLINE_BYTES = 1024;

    /** More entries than this, arriving at once, are checked for duplicates faster in a table that is packed afterwards. */
    public static final int MAX_ADDED_IN_PLACE = 64;

    public void register(Registry registry) {
        registry.setting(entries);
        registry.setting(length);
    }

    /** Whether content may be packed, given the length of its longest string that has not met the limit before. */
    public boolean admit(SettingValues settings, BytesSet content, int longest) {
        return content.size() <= settings.get(entries) && longest <= settings.get(length) && PackedMap.canHold(content);
    }
}
