package dev.mortise.types.bitmap;

import dev.mortise.api.CommandException;

/** The ways in which {@code BITOP} combines its sources. */
enum Operator {
    AND,
    OR,
    XOR,
    NOT,
    /** In the first, and in no other. */
    DIFF,
    /** In another, and not in the first. */
    DIFF1,
    /** In the first, and in another. */
    ANDOR,
    /** In exactly one. */
    ONE;

    void checkSourceCount(int count) {
        if (this == NOT && count != 1) {
            throw new CommandException("ERR BITOP NOT must be called with a single source key.");
        }
        if (setsFirstApart() && count < 2) {
            throw new CommandException("ERR BITOP " + this + " must be called with at least two source keys.");
        }
    }

    /** Whether it sets the first source against the union of the others. */
    boolean setsFirstApart() {
        return this == DIFF || this == DIFF1 || this == ANDOR;
    }
}
