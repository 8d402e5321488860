package dev.mortise.api;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InfoFieldsTest {
    @ParameterizedTest
    @CsvSource({"0, 0B", "1023, 1023B", "1024, 1.00K", "972208, 949.42K", "12091392, 11.53M", "25273532416, 23.54G"})
    void aSizeComesWithItsHumanForm(long bytes, String human) {
        List<String> lines = new ArrayList<>();
        InfoFields info = (name, value) -> lines.add(name + ":" + value);
        info.addBytes("size", bytes);
        assertEquals(List.of("size:" + bytes, "size_human:" + human), lines);
    }
}
