package dev.mortise.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.mortise.Mortise;
import dev.mortise.api.spi.Opaque;
import dev.mortise.engine.catalog.Catalog;
import dev.mortise.tests.support.Contents;
import dev.mortise.tests.support.RespClient;
import dev.mortise.types.BuiltInTypes;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

/** Fails for a type or an encoding that the registry has and {@link TypeSamples} lacks, so that none is forgotten. */
class EveryTypeRoutesTest extends RoutesContract {
    private final SortedSetSamples sortedSets = new SortedSetSamples();
    private Map<String, Object> expected;

    @Override
    void fill(RespClient client) {
        sortedSets.add(client, "zset ");
        TypeSamples.add(client);
        expected = Contents.ofDatabase(client);
    }

    @Override
    void assertHoldsTheData(RespClient client) {
        Contents.assertSame(expected, Contents.ofDatabase(client));
        sortedSets.assertHeldBy(client);
    }

    @Test
    void samplesHaveEveryEncodingOfTheRegistry() {
        Catalog catalog = new Catalog(setting -> {});
        BuiltInTypes.register(catalog.builtIns());
        catalog.install(List.of());
        Set<String> missing = new TreeSet<>();
        catalog.types().all().stream()
                .filter(type -> type != Opaque.TYPE)
                .forEach(type -> type.encodings()
                        .forEach(encoding ->
                                missing.add(form(type.name(), encoding.name(), encoding.inline() != null))));
        assertFalse(missing.isEmpty());

        RespClient client = sandbox.connect(sandbox.embedded(Mortise.builder()).port());
        fill(client);
        for (String key : expected.keySet()) {
            client.integer("COPY", key, "twin", "REPLACE"); // Only an object is shared.
            missing.remove(form(
                    Contents.type(client, key),
                    client.text("OBJECT", "ENCODING", key),
                    client.integer("OBJECT", "REFCOUNT", key) == 1));
        }
        assertEquals(Set.of(), missing);
    }

    private static String form(String type, String encoding, boolean inline) {
        return type + " as " + encoding + (inline ? ", inline" : ", an object");
    }
}
