package dev.mortise.api;

/** Collects the lines of a section of {@code INFO}. */
@FunctionalInterface
public interface InfoFields {
    /** Adds the line {@code name:value}. A boolean prints as 0 or 1. */
    void add(String name, Object value);
}
