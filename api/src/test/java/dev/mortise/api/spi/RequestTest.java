package dev.mortise.api.spi;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.mortise.api.Bytes;
import java.util.List;
import org.junit.jupiter.api.Test;

class RequestTest {
    @Test
    void wordsOfEveryKindBecomeBytes() {
        Request request = Request.of("ZADD", Bytes.of("akey").slice(1, 4), 2.0, new byte[] {0}, -7L, "");
        assertEquals("\"ZADD\" \"key\" \"2\" \"\\x00\" \"-7\" \"\"", request.toString());
    }

    @Test
    void slicesCountFromTheBase() {
        Request request = new Request("..GET k".getBytes(US_ASCII), 2, new int[] {0, 3, 4, 1});
        assertEquals(2, request.size());
        assertEquals(Bytes.of("k"), request.word(1));
    }

    @Test
    void missingOrForeignWordsAreRefused() {
        assertThrows(IllegalArgumentException.class, Request::of);
        assertThrows(IllegalArgumentException.class, () -> Request.of("GET", null));
        assertThrows(IllegalArgumentException.class, () -> Request.of("GET", List.of()));
    }
}
