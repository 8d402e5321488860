package dev.mortise.api;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingTest {
    private enum Policy {
        NO_EVICTION,
        ALLKEYS_LRU
    }

    private static final Map<String, Setting<?>> SETTINGS = Map.of(
            "flag", Setting.flag("flag", false),
            "integer", Setting.integer("integer", 1, -5, 5),
            "memory", Setting.memory("memory", 0),
            "choice", Setting.choice("choice", Policy.NO_EVICTION));

    @ParameterizedTest
    @CsvSource(textBlock = """
            flag,    YES,                 yes
            flag,    no,                  no
            integer, -5,                  -5
            integer, 5,                   5
            memory,  12b,                 12
            memory,  1k,                  1000
            memory,  1KB,                 1024
            memory,  2m,                  2000000
            memory,  3gb,                 3221225472
            memory,  9223372036854775807, 9223372036854775807
            choice,  AllKeys-LRU,         allkeys-lru
            """)
    void valueIsPrintedInItsPlainForm(String name, String text, String printed) {
        assertEquals(printed, reprint(SETTINGS.get(name), text));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            flag    | 1            | argument must be 'yes' or 'no'
            integer | 01           | argument couldn't be parsed into an integer
            integer | 6            | argument must be between -5 and 5 inclusive
            integer | 4294967297   | argument must be between -5 and 5 inclusive
            memory  | -1           | argument must be a memory value
            memory  | 1.5k         | argument must be a memory value
            memory  | 1t           | argument must be a memory value
            memory  | 8589934592gb | argument must be a memory value
            choice  | allkeys_lru  | argument(s) must be one of the following: no-eviction, allkeys-lru
            """)
    void badValueIsRefusedInTheWordsOfRedis(String name, String text, String message) {
        Setting<?> setting = SETTINGS.get(name);
        assertEquals(
                message,
                assertThrows(IllegalArgumentException.class, () -> reprint(setting, text))
                        .getMessage());
    }

    @Test
    void settingIsMutableUnlessItIsForStartupOnly() {
        Setting<String> setting = Setting.text("dir", ".");
        assertTrue(setting.mutable());
        assertFalse(setting.startupOnly().mutable());
    }

    private static <T> String reprint(Setting<T> setting, String text) {
        return setting.parser().andThen(setting.printer()).apply(text);
    }
}
