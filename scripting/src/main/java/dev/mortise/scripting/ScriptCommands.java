package dev.mortise.scripting;

import dev.mortise.api.Arguments;
import dev.mortise.api.Bytes;
import dev.mortise.api.Call;
import dev.mortise.api.CommandException;
import dev.mortise.api.CommandFlag;
import dev.mortise.api.Registry;
import java.util.function.Function;

/** {@code EVAL}, {@code EVALSHA} and {@code SCRIPT}. */
final class ScriptCommands {
    private final ScriptCache cache;
    private final Runner runner;

    ScriptCommands(ScriptCache cache, Runner runner) {
        this.cache = cache;
        this.runner = runner;
    }

    void register(Registry registry) {
        Runner.declare(
                registry,
                "EVAL",
                "script",
                "Runs a Lua script",
                (call, readOnly) -> run(call, readOnly, source -> cache.add(source, false)));
        Runner.declare(
                registry,
                "EVALSHA",
                "sha1",
                "Runs a cached Lua script",
                (call, readOnly) -> run(call, readOnly, hash -> find(hash).code()));
        registry.command("SCRIPT LOAD")
                .string("script")
                .summary("Caches a script, and returns its SHA-1.")
                .run(call ->
                        call.reply().text(cache.add(call.args().next(), true).name()));
        registry.command("SCRIPT EXISTS")
                .strings("sha1")
                .summary("Says which scripts are cached.")
                .run(this::exists);
        registry.command("SCRIPT SHOW")
                .string("sha1")
                .summary("Returns a cached script.")
                .run(call -> call.reply().bulk(find(call.args().next()).source()));
        registry.command("SCRIPT FLUSH")
                .syntax("[ASYNC|SYNC]")
                .summary("Empties the cache of scripts.")
                .run(this::flush);
        registry.command("SCRIPT KILL")
                .flags(CommandFlag.BUSY)
                .summary("Ends a script that runs too long, unless it has written.")
                .run(call -> runner.kill(call, false));
    }

    private void run(Call call, boolean readOnly, Function<Bytes, Compiled> finder) {
        Bytes subject = call.args().next();
        int keyCount = Runner.checkKeyCount(call.args().nextLong(), call.args());
        Compiled code = finder.apply(subject);
        runner.run(call, cache.sandbox.get(), code, keyCount, readOnly, false);
    }

    private ScriptCache.Entry find(Bytes hash) {
        ScriptCache.Entry entry = cache.find(hash);
        if (entry == null) {
            throw new CommandException("NOSCRIPT No matching script. Please use EVAL.");
        }
        return entry;
    }

    private void exists(Call call) {
        call.reply().array(call.args().remaining());
        while (call.args().hasNext()) {
            call.reply().integer(cache.find(call.args().next()) != null);
        }
    }

    private void flush(Call call) {
        Arguments args = call.args();
        if (args.remaining() > 1 || (args.hasNext() && !args.nextIs("ASYNC") && !args.nextIs("SYNC"))) {
            throw new CommandException("ERR SCRIPT FLUSH only support SYNC|ASYNC option");
        }
        cache.flush();
        call.reply().ok();
    }
}
