package dev.mortise.engine.pubsub;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.mortise.api.Bytes;
import dev.mortise.api.Setting;
import dev.mortise.engine.catalog.Catalog;
import java.util.Arrays;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Publishes what happens to keys, for the classes of events that {@code notify-keyspace-events} names by their letters. */
public final class KeyspaceEvents {
    public static final char GENERIC = 'g';
    public static final char EXPIRED = 'x';
    public static final char EVICTED = 'e';
    public static final char MISS = 'm';
    public static final char NEW = 'n';
    public static final char OVERWRITTEN = 'o';
    public static final char TYPE_CHANGED = 'c';

    private static final char BY_KEY = 'K';
    private static final char BY_EVENT = 'E';

    /** What {@code A} stands for. */
    private static final String USUAL = "g$lshzxetd";

    /** In the order in which Redis prints them. */
    private static final String LETTERS = USUAL + "nocKEm";

    private final Catalog catalog;
    private final Observer modules;
    private final Channels channels;
    private final Supplier<String> enabled;

    /** Takes every event but a miss, whatever the setting says. */
    @FunctionalInterface
    public interface Observer {
        void add(String event, int database, Bytes key);
    }

    public KeyspaceEvents(Catalog catalog, Channels channels, Observer modules) {
        this.catalog = catalog;
        this.modules = modules;
        this.channels = channels;
        enabled = catalog.builtIns()
                .setting(Setting.of(
                        "notify-keyspace-events", "", KeyspaceEvents::parse, letters -> letters.replace(USUAL, "A")));
    }

    private static String parse(String text) {
        String wanted = text.replace("A", USUAL);
        if (!wanted.chars().allMatch(letter -> LETTERS.indexOf(letter) >= 0)) {
            throw new IllegalArgumentException("Invalid event class character. Use 'Ag$lshzxeKEtmdnoc'.");
        }
        return LETTERS.chars()
                .filter(letter -> wanted.indexOf(letter) >= 0)
                .mapToObj(Character::toString)
                .collect(Collectors.joining());
    }

    public boolean isOn() {
        return !enabled.get().isEmpty() || catalog.hasListeners();
    }

    public void publish(char eventClass, String event, int database, Bytes key) {
        if (eventClass != MISS) {
            modules.add(event, database, key);
        }
        String letters = enabled.get();
        if (letters.indexOf(eventClass) < 0) {
            return;
        }
        if (letters.indexOf(BY_KEY) >= 0) {
            channels.publish(Scope.CHANNEL, channel("__keyspace@", database, key), Bytes.of(event));
        }
        if (letters.indexOf(BY_EVENT) >= 0) {
            channels.publish(Scope.CHANNEL, channel("__keyevent@", database, Bytes.of(event)), key);
        }
    }

    private static Bytes channel(String family, int database, Bytes subject) {
        byte[] prefix = (family + database + "__:").getBytes(US_ASCII);
        byte[] name = Arrays.copyOf(prefix, prefix.length + subject.length());
        subject.copyTo(name, prefix.length);
        return Bytes.wrap(name);
    }
}
