package dev.mortise.api;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommandExceptionTest {
    @ParameterizedTest
    @CsvSource({
        "no such key,ERR no such key",
        "A key is missing,ERR A key is missing",
        "LIMITs differ,ERR LIMITs differ",
        "BUSYKEY it exists,BUSYKEY it exists",
        "NOPROTO,NOPROTO"
    })
    void messageGetsACodeUnlessItHasOne(String given, String replied) {
        assertEquals(replied, new CommandException(given).getMessage());
    }
}
