package dev.mortise.kryo;

import dev.mortise.api.Bytes;
import dev.mortise.api.MalformedDataException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * A class's fields, at any depth, and how to read or write them.
 *
 * @param text a line for each, with its path and its kind: {@code .items[].price long}
 */
record Schema(Class<?> type, Bytes text, Shape root) {
    static Schema of(Class<?> type) {
        Derivation derivation = new Derivation(type, path -> true);
        Shape root = derivation.root();
        return new Schema(
                type,
                Bytes.of(derivation.kinds().entrySet().stream()
                        .map(line -> line.getKey() + " " + line.getValue())
                        .collect(Collectors.joining("\n"))),
                root);
    }

    /** Returns what reads the data of a schema that has no other fields than this, or refuses it by name. */
    Schema narrowedTo(Bytes savedText) {
        Map<String, String> present = parse(text);
        Map<String, String> saved = parse(savedText);
        saved.forEach((path, kind) -> {
            if (!kind.equals(present.get(path))) {
                throw new MalformedDataException(
                        "the field " + Bytes.of(type.getSimpleName() + path).quoted() + " was saved as "
                                + Bytes.of(kind).quoted() + ", and "
                                + (present.containsKey(path) ? "is now \"" + present.get(path) + "\"" : "is gone")
                                + ". Keep the old class under another name, and declare the change: KryoCodec.of(Old.class).migrateTo("
                                + type.getSimpleName() + ".class, old -> ...)");
            }
        });
        return new Schema(type, savedText, new Derivation(type, saved::containsKey).root());
    }

    private static Map<String, String> parse(Bytes text) {
        Map<String, String> kinds = new LinkedHashMap<>();
        text.toString()
                .lines()
                .map(line -> line.split(" ", 2))
                .forEach(parts -> kinds.put(parts[0], parts[parts.length - 1]));
        return kinds;
    }
}
