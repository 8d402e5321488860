package dev.mortise.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.mortise.tests.support.RespClient;

class SortedSetRoutesTest extends RoutesContract {
    private final SortedSetSamples samples = new SortedSetSamples();

    @Override
    void fill(RespClient client) {
        samples.add(client, "");
    }

    @Override
    void assertHoldsTheData(RespClient client) {
        assertEquals(samples.keys().size(), client.integer("DBSIZE"));
        samples.assertHeldBy(client);
    }
}
