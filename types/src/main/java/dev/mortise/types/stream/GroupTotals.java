package dev.mortise.types.stream;

/** Totals over all of a stream's groups. Each group keeps them up to date, so that no write has to visit them all. */
final class GroupTotals {
    long bytes;
    long releasedEntries;
}
