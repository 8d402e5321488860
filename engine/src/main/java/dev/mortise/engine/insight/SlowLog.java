package dev.mortise.engine.insight;

import static dev.mortise.api.CommandFlag.ADMIN;
import static dev.mortise.api.CommandFlag.LOADING;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.mortise.api.Bytes;
import dev.mortise.api.Call;
import dev.mortise.api.Registry;
import dev.mortise.api.Reply;
import dev.mortise.api.Setting;
import dev.mortise.api.spi.Request;
import dev.mortise.engine.catalog.Command;
import dev.mortise.engine.catalog.Settings;
import dev.mortise.engine.clients.Profile;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/** {@code SLOWLOG}: the latest commands that took longer than a threshold. */
public final class SlowLog {
    private static final int MAX_WORDS = 32;
    private static final int MAX_WORD_LENGTH = 128;

    private record Entry(long id, long time, long micros, List<Bytes> words, String address, String name) {}

    private final InstantSource clock;
    private final Supplier<Integer> maxLength;
    private final ArrayDeque<Entry> entries = new ArrayDeque<>();
    private long thresholdNanos;
    private long nextId;

    SlowLog(Registry registry, InstantSource clock) {
        this.clock = clock;
        maxLength = registry.setting(Setting.integer("slowlog-max-len", 128, 0, Integer.MAX_VALUE)
                .alias("commandlog-slow-execution-max-len"));
        Settings.follow(
                registry,
                Setting.integer("slowlog-log-slower-than", 10_000, -1, Integer.MAX_VALUE)
                        .alias("commandlog-execution-slower-than"),
                micros -> thresholdNanos = micros < 0 ? Long.MAX_VALUE : 1000L * micros);
        registry.command("SLOWLOG GET")
                .syntax("[count:integer]")
                .flags(ADMIN, LOADING)
                .summary("Returns the latest slow commands.")
                .run(this::get);
        registry.command("SLOWLOG LEN")
                .flags(ADMIN, LOADING)
                .summary("Counts the entries.")
                .run(call -> call.reply().integer(entries.size()));
        registry.command("SLOWLOG RESET")
                .flags(ADMIN, LOADING)
                .summary("Removes the entries.")
                .run(call -> {
                    entries.clear();
                    call.reply().ok();
                });
    }

    public long thresholdNanos() {
        return thresholdNanos;
    }

    public void add(Profile client, Command command, Request request, long nanos) {
        if (nanos < thresholdNanos || command.endsTransaction()) {
            return;
        }
        int shown = request.size() > MAX_WORDS ? MAX_WORDS - 1 : request.size();
        List<Bytes> words = new ArrayList<>(Secrets.wordsOf(command, request, shown).stream()
                .map(SlowLog::shortened)
                .toList());
        if (shown < request.size()) {
            words.add(Bytes.of("... (" + (request.size() - shown) + " more arguments)"));
        }
        entries.addFirst(
                new Entry(nextId++, clock.millis() / 1000, nanos / 1000, words, client.address(), client.name()));
        while (entries.size() > maxLength.get()) {
            entries.removeLast();
        }
    }

    private static Bytes shortened(Bytes word) {
        if (word.length() <= MAX_WORD_LENGTH) {
            return word.copy();
        }
        String start = new String(word.array(), word.offset(), MAX_WORD_LENGTH, ISO_8859_1);
        return Bytes.wrap((start + "... (" + (word.length() - MAX_WORD_LENGTH) + " more bytes)").getBytes(ISO_8859_1));
    }

    private void get(Call call) {
        long count = call.args().hasNext()
                ? call.args().nextAtLeast(-1, "ERR count should be greater than or equal to -1")
                : 10;
        call.args().expectEnd();
        Reply reply = call.reply();
        reply.beginArray();
        entries.stream().limit(count < 0 ? Long.MAX_VALUE : count).forEach(entry -> {
            reply.array(6);
            LongStream.of(entry.id, entry.time, entry.micros).forEach(reply::integer);
            reply.array(entry.words.size());
            entry.words.forEach(reply::bulk);
            reply.text(entry.address);
            reply.text(entry.name);
        });
        reply.endArray();
    }
}
