package dev.mortise.engine;

/** The time that commands see. The clock is read only by a command that needs it, and then once. */
final class CommandTime {
    private final Engine engine;
    private long millis;
    private boolean isFrozen;
    private boolean staysFrozen;

    CommandTime(Engine engine) {
        this.engine = engine;
        refresh();
    }

    /** Call it when the lock has been taken. */
    void refresh() {
        millis = engine.recentMillis();
    }

    void startCommand() {
        isFrozen = staysFrozen;
    }

    /** Makes every later command see this time. */
    void freeze(long now) {
        millis = now;
        staysFrozen = true;
    }

    long now() {
        if (!isFrozen) {
            millis = engine.clock().millis();
            isFrozen = true;
        }
        return millis;
    }

    /** Good enough for the LRU clock. */
    long recent() {
        return millis;
    }
}
