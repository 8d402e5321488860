package dev.mortise.engine;

/** What stands between an {@link Outcome} and its client: the log must be safe up to the outcome's position. */
public interface Durability {
    /** What takes the place of a write's reply when {@link #commit} fails. */
    String OUTCOME_UNKNOWN = "MISCONF The log could not be written. The command has run, but may not survive a restart";

    /** Makes the log safe up to the position, and returns false if it cannot. Call it outside the engine's lock. */
    boolean commit(long position);
}
