package dev.mortise;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.mortise.api.Bytes;
import dev.mortise.engine.EngineCall;
import dev.mortise.engine.Library;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** {@code FUNCTION} over libraries that a command of this test puts in the registry. */
class FunctionRegistryTest {

    @AutoClose
    final Mortise db = Mortise.builder()
            .module(registry ->
                    registry.command("LOAD").string("name").run(EngineCall.handler(FunctionRegistryTest::load)))
            .start();

    @Test
    void listShowsTheLibrariesThatMatch() {
        db.call("LOAD", "first");
        db.call("LOAD", "second");
        assertEquals(
                List.of(Map.of("library_name", "second", "engine", "LUA", "functions", List.of())),
                db.callText("FUNCTION", "LIST", "LIBRARYNAME", "s*"));
        assertEquals(
                List.of("code", "code"),
                ((List<?>) db.callText("FUNCTION", "LIST", "WITHCODE"))
                        .stream()
                                .map(library -> ((Map<?, ?>) library).get("library_code"))
                                .toList());
    }

    @Test
    void onlyFunctionFlushRemovesThem() {
        db.call("LOAD", "first");
        db.call("FLUSHALL");
        assertEquals(1, ((List<?>) db.call("FUNCTION", "LIST")).size());
        db.call("FUNCTION", "FLUSH");
        assertEquals(List.of(), db.call("FUNCTION", "LIST"));
    }

    private static void load(EngineCall call) {
        call.engine().functions().put(new Library(call.args().next().copy(), "LUA", Bytes.of("code")));
        call.reply().ok();
    }
}
