package dev.mortise.api;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

class BytesTest {
    private final Bytes bcd = Bytes.of("abcde").slice(1, 4);

    @Test
    void sliceEqualsTheSameBytesElsewhere() {
        assertEquals(Bytes.of("bcd"), bcd);
        assertEquals(Bytes.of("bcd").hashCode(), bcd.hashCode());
        assertEquals("cd", bcd.slice(1, 3).toString());
        assertNotEquals(Bytes.of("bcde"), bcd);
    }

    @Test
    void sliceCannotReachTheRestOfItsArray() {
        assertThrows(IndexOutOfBoundsException.class, () -> bcd.get(-1));
        assertThrows(IndexOutOfBoundsException.class, () -> bcd.get(3));
        assertThrows(IndexOutOfBoundsException.class, () -> bcd.slice(1, 4));
        assertThrows(IndexOutOfBoundsException.class, () -> Bytes.wrap(new byte[2], 1, 2));
    }

    @Test
    void copyIsUntouchedByAChangeToTheArray() {
        Bytes copy = bcd.copy();
        Arrays.fill(bcd.array(), (byte) 0);
        assertEquals("bcd", copy.toString());
    }

    @Test
    void orderIsByUnsignedBytesWithAPrefixFirst() {
        List<Bytes> ordered = List.of(Bytes.EMPTY, Bytes.of("bc"), bcd, Bytes.of("c"), Bytes.wrap(new byte[] {-1}));
        List<Bytes> reversed = new ArrayList<>(ordered);
        Collections.reverse(reversed);
        assertEquals(ordered, reversed.stream().sorted().toList());
    }

    @Test
    void wordsIgnoreTheCaseOfLettersOnly() {
        assertTrue(bcd.is("BcD"));
        assertFalse(bcd.is("bc"));
        assertFalse(Bytes.of("[").is("{"));
    }

    @Test
    void quotedTextIsPrintableAndShort() {
        assertEquals("\"a\\\"\\\\\\x0a\\xc3\\xa9\"", Bytes.of("a\"\\\né").quoted());
        assertEquals('"' + "x".repeat(100) + "\"...", Bytes.of("x".repeat(101)).quoted());
    }
}
