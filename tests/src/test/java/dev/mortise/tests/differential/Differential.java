package dev.mortise.tests.differential;

import dev.mortise.tests.support.Resp;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Sends the same random scripts to Mortise and to a real server, and shrinks one on which they disagree. */
final class Differential {
    private static final int SCRIPT_LENGTH = 200;

    private final Subject peer;
    private final Subject mortise;
    private final Family family;

    Differential(Subject peer, Subject mortise, Family family) {
        this.peer = peer;
        this.mortise = mortise;
        this.family = family;
    }

    /** Odd seeds speak RESP3. */
    void check(long firstSeed, int commandCount) {
        for (long seed = firstSeed; seed < firstSeed + commandCount / SCRIPT_LENGTH; seed++) {
            Dice dice = new Dice(seed);
            List<List<String>> start = new ArrayList<>(List.of(List.of("FLUSHALL"), List.of("SELECT", "0")));
            start.addAll(family.setUp(dice));
            List<List<String>> script = Stream.generate(() -> family.draw(dice))
                    .map(command -> dice.oneIn(6) ? dice.mangle(command) : command)
                    .filter(family::isPredictable)
                    .limit(SCRIPT_LENGTH)
                    .toList();
            peer.speak(2 + (seed & 1));
            mortise.speak(2 + (seed & 1));
            if (disagreement(start, script) != null) {
                throw new AssertionError("seed " + seed + ":\n" + disagreement(start, shrink(start, script)));
            }
        }
    }

    private List<List<String>> shrink(List<List<String>> start, List<List<String>> failing) {
        List<List<String>> script = failing;
        for (int width = script.size() / 2; width > 0; width /= 2) {
            for (int at = script.size() - width; at >= 0; at = Math.min(at - width, script.size() - width)) {
                List<List<String>> shorter = new ArrayList<>(script);
                shorter.subList(at, at + width).clear();
                script = disagreement(start, shorter) == null ? script : shorter;
            }
        }
        return script;
    }

    /** Returns the commands up to the first on which the servers disagree, with both replies, or null. */
    private String disagreement(List<List<String>> start, List<List<String>> script) {
        List<List<String>> commands = new ArrayList<>(start);
        commands.addAll(script);
        commands.addAll(family.finish());
        for (String database : List.of("0", "1")) {
            commands.add(List.of("SELECT", database));
            commands.add(List.of("DBSIZE"));
            Dice.KEYS.forEach(key -> commands.addAll(family.inspect(key)));
        }
        List<Object> expected = peer.run(commands);
        List<Object> actual = mortise.run(commands);
        commands.add(Subject.EVENTS);
        for (int i = 0; i < commands.size(); i++) {
            if (!agree(commands.get(i), expected.get(i), actual.get(i))) {
                Stream<List<String>> before = commands.stream().limit(Math.min(i, start.size() + script.size()));
                return Stream.concat(before, Stream.of(commands.get(i)))
                                .map(Differential::print)
                                .collect(Collectors.joining("\n"))
                        + "\n  peer:    " + expected.get(i) + "\n  Mortise: " + actual.get(i);
            }
        }
        return null;
    }

    private boolean agree(List<String> command, Object expected, Object actual) {
        boolean failed = expected instanceof Resp.Failure || actual instanceof Resp.Failure;
        return expected.equals(actual)
                || (!failed && !command.equals(Subject.EVENTS) && family.agree(command, expected, actual));
    }

    private static String print(List<String> command) {
        return command.stream()
                .map(word -> word.matches("\\S+") ? word : '"' + word + '"')
                .collect(Collectors.joining(" "));
    }
}
