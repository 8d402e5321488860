package dev.mortise.tests.differential;

import java.util.List;
import java.util.Set;

/** Keeps the blocking pops of a script from holding it up. */
final class Timeouts {
    static final String SHORT = "0.001";

    private static final Set<String> FIRST = Set.of("BLMPOP", "BZMPOP");
    private static final Set<String> LAST = Set.of("BLPOP", "BRPOP", "BLMOVE", "BRPOPLPUSH", "BZPOPMIN", "BZPOPMAX");

    private Timeouts() {}

    /** False if a mistake has put another valid timeout in the place of the short one. */
    static boolean endsSoon(List<String> command) {
        String name = command.get(0);
        if (command.size() == 1 || !(FIRST.contains(name) || LAST.contains(name))) {
            return true;
        }
        String timeout = command.get(FIRST.contains(name) ? 1 : command.size() - 1);
        return timeout.equals(SHORT) || !timeout.matches("\\d{1,9}(\\.\\d+)?");
    }
}
