package dev.mortise.benchmarks.race;

/** A failure whose message is all that the user needs to see. */
final class RaceException extends RuntimeException {
    RaceException(String message) {
        super(message);
    }

    RaceException(String message, Throwable cause) {
        super(message, cause);
    }
}
