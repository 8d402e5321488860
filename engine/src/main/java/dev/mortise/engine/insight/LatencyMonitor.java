package dev.mortise.engine.insight;

import static dev.mortise.api.CommandFlag.ADMIN;
import static dev.mortise.api.CommandFlag.LOADING;

import dev.mortise.api.Call;
import dev.mortise.api.CommandException;
import dev.mortise.api.Registry;
import dev.mortise.api.Reply;
import dev.mortise.api.Setting;
import dev.mortise.engine.catalog.Settings;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.LongStream;

/** {@code LATENCY}: for each kind of event, the seconds in which one took longer than a threshold. */
public final class LatencyMonitor {
    private static final int MAX_SAMPLES = 160;
    private static final int BAR_WIDTH = 50;

    private record Sample(long time, long millis) {}

    private static final class History {
        final ArrayDeque<Sample> samples = new ArrayDeque<>();
        long worstMillis;
    }

    private final InstantSource clock;
    private final Map<String, History> events = new TreeMap<>();
    private long thresholdNanos;

    LatencyMonitor(Registry registry, InstantSource clock) {
        this.clock = clock;
        Settings.follow(
                registry,
                Setting.integer("latency-monitor-threshold", 0, 0, Integer.MAX_VALUE),
                millis -> thresholdNanos = millis == 0 ? Long.MAX_VALUE : 1_000_000L * millis);
        registry.command("LATENCY LATEST")
                .flags(ADMIN, LOADING)
                .summary("Returns each event's latest and worst sample.")
                .run(call -> latest(call.reply()));
        registry.command("LATENCY HISTORY")
                .string("event")
                .flags(ADMIN, LOADING)
                .summary("Returns an event's samples.")
                .run(this::history);
        registry.command("LATENCY GRAPH")
                .string("event")
                .flags(ADMIN, LOADING)
                .summary("Draws an event's samples as bars.")
                .run(this::graph);
        registry.command("LATENCY RESET")
                .syntax("[event...]")
                .flags(ADMIN, LOADING)
                .summary("Removes the samples of some events, or of all.")
                .run(this::reset);
        registry.command("LATENCY DOCTOR")
                .flags(ADMIN, LOADING)
                .summary("Sums the samples up in words.")
                .run(call -> call.reply().verbatim(report()));
    }

    public void add(String event, long nanos) {
        if (nanos < thresholdNanos) {
            return;
        }
        History history = events.computeIfAbsent(event, absent -> new History());
        long time = clock.millis() / 1000;
        long millis = nanos / 1_000_000;
        Sample last = history.samples.peekLast();
        history.samples.add(new Sample(
                time,
                last != null && last.time == time ? Math.max(millis, history.samples.removeLast().millis) : millis));
        history.worstMillis = Math.max(history.worstMillis, millis);
        if (history.samples.size() > MAX_SAMPLES) {
            history.samples.removeFirst();
        }
    }

    private void latest(Reply reply) {
        reply.array(events.size());
        events.forEach((event, history) -> {
            reply.array(4);
            reply.text(event);
            LongStream.of(history.samples.getLast().time, history.samples.getLast().millis, history.worstMillis)
                    .forEach(reply::integer);
        });
    }

    private void history(Call call) {
        Collection<Sample> samples = events.getOrDefault(call.args().nextString(), new History()).samples;
        call.reply().array(samples.size());
        for (Sample sample : samples) {
            call.reply().array(2);
            LongStream.of(sample.time, sample.millis).forEach(call.reply()::integer);
        }
    }

    /** One line for each sample, oldest first. */
    private void graph(Call call) {
        String event = call.args().nextString();
        History history = events.get(event);
        if (history == null) {
            throw new CommandException("ERR No samples available for event '" + event + "'");
        }
        LongSummaryStatistics range =
                history.samples.stream().mapToLong(Sample::millis).summaryStatistics();
        StringBuilder text = new StringBuilder(event + ": from " + range.getMin() + " to " + range.getMax()
                + " ms, and the worst ever of " + history.worstMillis + " ms\n");
        long now = clock.millis() / 1000;
        for (Sample sample : history.samples) {
            String bar = "#".repeat((int) Math.ceilDiv(BAR_WIDTH * sample.millis, range.getMax()));
            text.append(String.format(Locale.ROOT, "%7d s ago %6d ms %s\n", now - sample.time, sample.millis, bar));
        }
        call.reply().verbatim(text.toString());
    }

    private void reset(Call call) {
        int before = events.size();
        if (!call.args().hasNext()) {
            events.clear();
        }
        call.args().next(call.args().remaining()).forEach(event -> events.remove(event.toString()));
        call.reply().integer(before - events.size());
    }

    private String report() {
        if (events.isEmpty()) {
            return thresholdNanos == Long.MAX_VALUE
                    ? "The monitor is off. CONFIG SET latency-monitor-threshold MILLISECONDS turns it on.\n"
                    : "No event has reached the threshold.\n";
        }
        StringBuilder text = new StringBuilder();
        events.forEach((event, history) -> text.append(
                event + ": " + history.samples.size() + " samples, the worst of " + history.worstMillis + " ms\n"));
        return text
                + "SLOWLOG GET names the slow commands. A pause of the garbage collector counts towards whatever it interrupts.\n";
    }
}
