package dev.mortise.types.packed;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mortise.api.Bytes;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class ListpackWriterTest {
    private static void assertReadsBack(List<Bytes> elements) {
        ListpackWriter writer = new ListpackWriter();
        elements.forEach(writer::add);
        assertTrue(elements.equals(PackedLists.listpack(writer.finish().toArray())));
    }

    @Test
    void writesIntegersAroundEachPowerOfTwo() {
        assertReadsBack(IntStream.range(0, Long.SIZE)
                .mapToLong(bit -> 1L << bit)
                .flatMap(power -> LongStream.of(power - 1, power, -power, -power - 1))
                .mapToObj(Bytes::of)
                .toList());
    }

    @Test
    void writesStringsAroundEachBoundaryOfLength() {
        assertReadsBack(IntStream.of(7, 1 << 6, 1 << 7, 1 << 12, 1 << 14, 1 << 21)
                .flatMap(boundary -> IntStream.rangeClosed(boundary - 7, boundary))
                .mapToObj(length -> Bytes.of("0".repeat(length)))
                .toList());
    }

    @Test
    void writesMoreElementsThanTheHeaderCanCount() {
        assertReadsBack(Collections.nCopies(70_000, Bytes.of("x")));
    }
}
