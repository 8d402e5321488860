package dev.mortise.tests.scripting;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mortise.Mortise;
import dev.mortise.examples.NewTypeModule;
import dev.mortise.tests.support.RespClient;
import dev.mortise.tests.support.Sandbox;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A script that runs away, or reaches for what is not its own, fails alone. */
class SandboxTest {
    @AutoClose
    final Sandbox sandbox = new Sandbox();

    private final Mortise db =
            sandbox.embedded(Mortise.builder().module(new NewTypeModule()).set("script-max-memory", "16mb"));
    private final RespClient client = sandbox.connect(db.port());

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            local s = 'x' while true do s = s .. s end                                      | not enough memory
            local t = {} for i = 1, 1e9 do t[i] = {} end                                    | not enough memory
            return string.rep('x', 2^31 - 1)                                                | not enough memory
            redis.call('setrange', 'k', 1e6, 'x') local t = {} for i = 1, 1e9 do t[i] = cmsgpack.pack(redis.call('get', 'k'), i) end | not enough memory
            return cjson.decode('[' .. string.rep('{},', 1e6) .. '1]')                      | not enough memory
            local function f() return 1 + f() end return f()                                | stack overflow
            local function f() assert(pcall(f)) end f()                                     | stack overflow
            local function f() string.gsub('a', 'a', f) end f()                             | stack overflow
            local function f() coroutine.wrap(f)() end f()                                  | stack overflow
            local function f() table.sort({1, 2}, f) end f()                                | stack overflow
            local t = setmetatable({}, {__index = function(t, k) return t[k] end}) return t.x | stack overflow
            return assert(loadstring('return ' .. string.rep('(', 1e5)))                    | too many syntax levels
            return string.find(string.rep('a', 3e5), string.rep('a?', 3e5))                 | pattern too complex
            return cjson.decode(string.rep('[', 1e6))                                       | too many nested
            return cmsgpack.unpack(string.rep('\\145', 1e6))                                | too many nested
            return io.open('/etc/passwd')                                                   | nonexistent global variable 'io'
            return require('os')                                                            | nonexistent global variable 'require'
            return java.import('java.lang.System')                                          | nonexistent global variable 'java'
            return debug.getregistry()                                                      | nonexistent global variable 'debug'
            return os.execute('true')                                                       | attempt to call field 'execute'
            return assert(loadstring(string.dump(function() end)))                          | bytecode
            local code = string.dump(function() end) return assert(load(function() local piece = code code = nil return piece end)) | bytecode
            table.insert(redis, 1)                                                          | readonly table
            getmetatable('').__index.len = 1                                                | readonly table
            getmetatable(redis).__index = {}                                                | readonly table
            loadstring('leak = 1')()                                                        | readonly table
            collectgarbage('stop')                                                          | collector
            redis.call('config', 'set', 'dir', '/')                                         | not allowed from script
            redis.set_repl(redis.REPL_NONE)                                                 | every write
            """)
    void failsAlone(String script, String error) {
        String reply = client.error("EVAL", script, 0);
        assertTrue(reply.contains(error), reply);
        // An embedding thread has a smaller stack than a main thread.
        assertThrows(
                CompletionException.class,
                () -> CompletableFuture.runAsync(() -> db.call("EVAL", script, 0))
                        .join());
        assertEquals(2L, client.call("EVAL", "return 1 + 1", 0));
        assertTrue(Long.parseLong(client.info("used_memory_lua")) < 8 << 20);
    }

    @Test
    void allLimitsTogetherFitAThreadsStack() {
        String script = """
                local cycle = {} cycle.map = {a = cycle}
                local function deepest()
                  pcall(cjson.encode, cycle)
                  pcall(cmsgpack.unpack, string.rep('\\129\\1', 1000))
                  pcall(cjson.decode, string.rep('{"a":', 1000))
                  string.find(string.rep('a', 999), string.rep('a?', 999))
                end
                local function sorted(n) if n == 0 then deepest() else table.sort({1, 2}, function() sorted(n - 1) end) end end
                local function nested(n) if n == 0 then sorted(150) else string.gsub('a', 'a', function() nested(n - 1) end) end end
                for i = 1, 100 do nested(23) end
                return cycle
                """;
        assertTrue(client.call("EVAL", script, 0).toString().contains("reached lua stack limit"));
    }

    @Test
    void garbageDoesNotCountAgainstTheLimit() {
        assertEquals(
                10L,
                client.call(
                        "EVAL",
                        "local live = {} for i = 1, 10 do live[i] = string.rep('x', 1e6) .. i end for i = 1, 4e5 do local x = {i} end return #live",
                        0));
    }

    @Test
    void readersCannotRunLua() {
        client.ok("ACL", "SETUSER", "reader", "on", "nopass", "~*", "+@read");
        client.ok("AUTH", "reader", "any");
        assertTrue(client.error("EVAL_RO", "return 1", 0).startsWith("NOPERM"));
    }

    @Test
    void bytecodeIsNoScript() {
        assertTrue(client.error("EVAL", client.text("EVAL", "return string.dump(function() end)", 0), 0)
                .contains("Error compiling"));
    }

    @Test
    void aScriptLeavesNothingForTheNext() {
        client.call(
                "EVAL",
                "local _, real = pairs(string) real.len = nil cjson.encode_number_precision(2) redis.setresp(3) redis.call('select', 1)",
                0);
        assertEquals(
                List.of(1L, "0.125", 1L),
                client.call(
                        "EVAL", "redis.call('set', 'k', 1) return {string.len('a'), cjson.encode(0.125), true}", 0));
        assertEquals("1", client.call("GET", "k"));
        Object seeded = client.call("EVAL", "math.randomseed(1) return math.random(1e9)", 0);
        client.call("EVAL", "math.randomseed(1)", 0);
        assertNotEquals(seeded, client.call("EVAL", "return math.random(1e9)", 0));
    }

    @Test
    void aScriptCallsUsersCommandsUnderItsCallersRules() {
        client.ok("ACL", "SETUSER", "app", "on", "nopass", "~app:*", "+eval", "+ntinsert", "+ntlen");
        RespClient app = sandbox.connect(db.port());
        app.ok("AUTH", "app", "any");
        assertEquals(
                2L,
                app.call(
                        "EVAL",
                        "redis.call('ntinsert', KEYS[1], 1, 2) return redis.call('ntlen', KEYS[1])",
                        1,
                        "app:list"));
        assertTrue(app.error("EVAL", "return redis.call('ntinsert', 'other', 1)", 0)
                .startsWith("NOPERM"));
        assertTrue(app.error("EVAL", "return redis.call('del', 'app:list')", 0).startsWith("NOPERM"));
        assertTrue(app.error("EVAL", "return 1", 1, "other").startsWith("NOPERM"));
    }

    @Test
    void timeStandsStill() {
        assertEquals(List.of(1L, 1L), client.call("EVAL", """
                redis.call('set', 'k', 1, 'px', 1)
                local before, start = redis.call('time'), os.clock()
                while os.clock() - start < 0.02 do end
                return {redis.call('exists', 'k'), redis.call('time')[2] == before[2]}
                """, 0));
    }

    @Test
    void theCacheKeepsLoadedScriptsAndTheLatestOthers() {
        String loaded = client.text("SCRIPT", "LOAD", "return 'kept'");
        IntStream.range(0, 600).forEach(n -> client.call("EVAL", "return " + n, 0));
        assertEquals("501", client.info("number_of_cached_scripts"));
        assertEquals("kept", client.call("EVALSHA", loaded.toUpperCase(Locale.ROOT), 0));
    }
}
