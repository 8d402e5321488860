package dev.mortise.api;

/** The two families of RDB files. They save the deadlines of hash fields differently, and cannot read each other's. */
public enum RdbDialect {
    /** As Redis writes them. */
    REDIS,
    /** As Valkey 9 writes them. */
    VALKEY
}
