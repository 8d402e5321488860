package dev.mortise.types.list;

import dev.mortise.structures.End;

/** An end of a list, as commands spell it. */
enum Side {
    LEFT(End.HEAD, "lpush", "lpop"),
    RIGHT(End.TAIL, "rpush", "rpop");

    final End end;

    /** The names of the commands for this side, and of their events. */
    final String push;

    final String pop;

    Side(End end, String push, String pop) {
        this.end = end;
        this.push = push;
        this.pop = pop;
    }
}
