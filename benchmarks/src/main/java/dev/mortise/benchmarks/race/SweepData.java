package dev.mortise.benchmarks.race;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.random.RandomGenerator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The keys that the sweep works on, in one of two sizes.
 *
 * @param keys of each type
 */
record SweepData(String name, int keys, int elements, int valueBytes) {
    private static final Pattern PLACEHOLDER = Pattern.compile("%(\\d+|K2|[a-zA-Z])");

    static List<SweepData> both(Scale scale) {
        return List.of(
                new SweepData("small", scale.of(50_000), 10, 16), new SweepData("large", scale.of(200), 2000, 2000));
    }

    /** The commands that make the keys, a pass over all of them each. */
    List<Fill> fills() {
        List<Fill> fills = new ArrayList<>();
        for (String command : List.of(
                "SET %s %v",
                "SET %b %v",
                "SET %n 0",
                "RPUSH %l|%m",
                "HSET %h|%m %w",
                "SADD %t|%m",
                "PFADD %p|%m",
                "ZADD %z|%i %m",
                "ZADD %y|0 %m",
                "GEOADD %g|%c %m")) {
            fills.add(new Fill(command, keys, 4, 16, (n, random) -> wholeKey(command, n, random)));
        }
        fills.add(new Fill(
                "streams",
                keys * elements,
                1,
                256,
                (n, random) -> words(
                        "XADD %x " + (n % elements + 1) + "-1 field %w", new Draw(n / elements, 0, 0), "", random)));
        fills.add(new Fill(
                "groups",
                keys,
                4,
                16,
                (n, random) -> words("XGROUP CREATE %x group 0", new Draw(n, 0, 0), "", random)));
        return fills;
    }

    private List<String> wholeKey(String template, int key, RandomGenerator random) {
        String[] parts = template.split("\\|", -1);
        List<String> words = new ArrayList<>(words(parts[0], new Draw(key, 0, 0), "", random));
        for (int index = 0; parts.length > 1 && index < elements; index++) {
            // A set has half of its members in common with its neighbours.
            int shift = template.startsWith("SADD") && index % 2 == 1 ? key % 2 * elements : 0;
            words.addAll(words(parts[1], new Draw(key, index + shift, random.nextLong()), "", random));
        }
        return words;
    }

    /** What the commands of one line have in common. */
    record Draw(int key, int index, long word) {}

    Draw draw(RandomGenerator random, int keyCount) {
        return new Draw(random.nextInt(Math.min(keys, keyCount)), random.nextInt(elements), random.nextLong());
    }

    List<String> words(String template, Draw draw, String ownPrefix, RandomGenerator random) {
        List<String> words = new ArrayList<>();
        for (String word : template.split(" ", -1)) {
            Matcher placeholder = word.indexOf('%') < 0 ? null : PLACEHOLDER.matcher(word);
            if (word.equals("%c")) {
                Collections.addAll(words, "13." + random.nextInt(1000, 9999), "52." + random.nextInt(1000, 9999));
            } else if (placeholder != null && placeholder.find()) {
                words.add(word.substring(0, placeholder.start()) + fill(placeholder.group(1), draw, ownPrefix, random));
            } else {
                words.add(word);
            }
        }
        return words;
    }

    private String fill(String placeholder, Draw draw, String ownPrefix, RandomGenerator random) {
        return switch (placeholder) {
            case "i" -> Integer.toString(draw.index);
            case "m" -> "member:" + Integer.toString(100_000 + draw.index).substring(1);
            case "v" -> Words.letters(valueBytes, random);
            case "w" -> "w" + Integer.toHexString((int) draw.word | 1 << 31);
            case "K", "K2" -> ownPrefix + placeholder + ":" + draw.key;
            case "S", "B", "P", "L", "T", "Z" -> key(placeholder.toLowerCase(Locale.ROOT), (draw.key + 1) % keys);
            default ->
                Character.isDigit(placeholder.charAt(0))
                        ? Words.letters(Integer.parseInt(placeholder), random)
                        : key(placeholder, draw.key);
        };
    }

    private String key(String type, int number) {
        return Words.key(name + ":" + type + ":", number);
    }
}
