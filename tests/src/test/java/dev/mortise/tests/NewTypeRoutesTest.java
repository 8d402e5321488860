package dev.mortise.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertIterableEquals;

import dev.mortise.tests.support.Repository;
import dev.mortise.tests.support.Resp;
import dev.mortise.tests.support.RespClient;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** A long list of a user's type. */
class NewTypeRoutesTest extends RoutesContract {
    private static final int LENGTH = 1_000_000;
    private static final int VALUES_PER_INSERT = 10_000;
    private static final long DEADLINE =
            Instant.parse("2200-01-01T00:00:00.123Z").toEpochMilli();

    private final List<Long> inserted = new Random(1).longs(LENGTH).boxed().toList();

    @Override
    List<Object> options() {
        return List.of("--loadmodule", Repository.EXAMPLES_JAR);
    }

    @Override
    List<Object> optionsOfAFirstRun() {
        return List.of("--loadmodule", Repository.NEW_TYPE_SOURCE);
    }

    @Override
    void fill(RespClient client) {
        for (int from = 0; from < LENGTH; from += VALUES_PER_INSERT) {
            List<Object> words = new ArrayList<>(List.of("NTINSERT", "list"));
            words.addAll(inserted.subList(from, from + VALUES_PER_INSERT));
            assertEquals(from + VALUES_PER_INSERT, client.integer(words.toArray()));
        }
        assertEquals(1, client.integer("PEXPIREAT", "list", DEADLINE));
    }

    @Override
    void assertHoldsTheData(RespClient client) {
        List<Long> fromHead = new ArrayList<>(inserted);
        Collections.reverse(fromHead);

        assertEquals(1, client.integer("DBSIZE"));
        assertEquals(new Resp.Status("newtype-1"), client.call("TYPE", "list"));
        assertEquals(DEADLINE, client.integer("PEXPIRETIME", "list"));
        assertEquals(LENGTH, client.integer("NTLEN", "list"));
        assertIterableEquals(fromHead, client.list("NTRANGE", "list", 0, -1));
    }
}
