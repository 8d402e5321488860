package dev.mortise.types.stream;

/** The memory of all of a stream's groups. Each group keeps it up to date, so that no write has to visit them all. */
final class Footprint {
    long bytes;
}
