package dev.mortise.rdb;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Random;
import org.junit.jupiter.api.Test;

class Crc64Test {
    @Test
    void givesTheCheckValueOfItsPolynomial() {
        assertEquals(0xE9C6D914C4B8D9CAL, Crc64.update(0, "123456789".getBytes(US_ASCII), 0, 9));
    }

    @Test
    void piecesOfAnySizeGiveWhatSingleBytesGive() {
        byte[] bytes = Samples.noise(new Random(1), 100, 256);
        long expected = 0;
        for (int at = 0; at < bytes.length; at++) {
            expected = Crc64.update(expected, bytes, at, 1);
        }
        for (int cut = 0; cut <= bytes.length; cut++) {
            assertEquals(expected, Crc64.update(Crc64.update(0, bytes, 0, cut), bytes, cut, bytes.length - cut));
        }
    }
}
