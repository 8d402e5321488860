package dev.mortise.server.config;

import dev.mortise.api.Setting;
import java.nio.file.Path;

/** Settings that name a file, or are empty for none. */
public final class PathSetting {
    private PathSetting() {}

    /** Text that cannot be a path is refused with its line, rather than when the file is used. */
    public static Setting<String> named(String name) {
        return Setting.of(name, "", text -> Path.of(text).toString(), text -> text)
                .startupOnly();
    }
}
