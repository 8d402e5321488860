package dev.mortise.benchmarks.race;

/** Multiplies the number of items in a suite. */
record Scale(double factor) {
    int of(int count) {
        return Math.toIntExact(Math.max(1, Math.round(count * factor)));
    }
}
