package dev.mortise.engine;

import dev.mortise.api.InfoFields;
import dev.mortise.api.Keys;
import dev.mortise.api.Wait;
import dev.mortise.api.spi.ReplyBuffer;
import dev.mortise.engine.catalog.LoadedModule;
import dev.mortise.engine.keyspace.Database;
import dev.mortise.engine.keyspace.RedisObject;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The blocked commands. When a key changes, those that wait for it run again, oldest first, before any other command does.
 * Being served, timing out and leaving are each one step under the engine's lock, so exactly one of them happens.
 */
public final class Waiters {
    private final Engine engine;
    private final KeyListeners<Waiter> byKey = new KeyListeners<>();
    private final KeyListeners<Waiter> awaitingLoss = new KeyListeners<>();
    private final Map<Long, Set<Waiter>> bySession = new HashMap<>();
    private final Set<DatabaseKey> ready = new LinkedHashSet<>();

    /** Its thread starts with the first timeout. */
    private final ScheduledThreadPoolExecutor timers = new ScheduledThreadPoolExecutor(1, Threads.named("timeouts"));

    private int count;

    Waiters(Engine engine) {
        this.engine = engine;
        timers.setRemoveOnCancelPolicy(true);
    }

    public int count() {
        return count;
    }

    public void describe(InfoFields info) {
        info.add("total_blocking_keys", byKey.keys().size());
        info.add("total_blocking_keys_on_nokey", awaitingLoss.keys().size());
    }

    public boolean has(Session session) {
        return bySession.containsKey(session.id());
    }

    Set<DatabaseKey> keys() {
        return byKey.keys();
    }

    void add(Waiter waiter) {
        if (waiter.wait.timeoutMillis() > 0) {
            waiter.timer = timers.schedule(() -> endWait(waiter), waiter.wait.timeoutMillis(), TimeUnit.MILLISECONDS);
        }
        setAlarm(waiter, waiter.wait.wakeTime());
        waiter.keys.forEach(key -> byKey.add(key, waiter));
        bySession
                .computeIfAbsent(waiter.session.id(), absent -> new HashSet<>())
                .add(waiter);
        count++;
        if (waiter.wait.evenIfGone()) {
            waiter.keys.forEach(key -> awaitingLoss.add(key, waiter));
        }
    }

    private void setAlarm(Waiter waiter, long time) {
        if (waiter.alarm != null) {
            waiter.alarm.cancel(false);
        }
        waiter.wakeTime = time;
        waiter.alarm = time == Keys.NO_DEADLINE || engine.isClosed()
                ? null
                : timers.schedule(
                        () -> engine.lock().run(() -> wake(waiter)),
                        Math.max(1, time - engine.clock().millis()),
                        TimeUnit.MILLISECONDS);
    }

    /** The oldest waiter for its keys goes first, as after a change. */
    private void wake(Waiter waiter) {
        if (waiter.reply.isDone() || engine.isClosed()) {
            return;
        }
        waiter.keys.forEach(this::markReady);
        serve();
        if (!waiter.reply.isDone()
                && waiter.wakeTime != Keys.NO_DEADLINE
                && waiter.wakeTime <= engine.clock().millis()
                && retry(waiter)) {
            remove(waiter);
        }
        serve();
    }

    void catchUpWithClock() {
        long now = engine.clock().millis();
        for (Waiter waiter : all()) {
            long timeout =
                    waiter.wait.timeoutMillis() == 0 ? Long.MAX_VALUE : waiter.startTime + waiter.wait.timeoutMillis();
            if (waiter.wakeTime != Keys.NO_DEADLINE && waiter.wakeTime <= Math.min(now, timeout)) {
                wake(waiter);
            }
            if (timeout <= now) {
                end(waiter, null);
            }
        }
    }

    private List<Waiter> all() {
        return bySession.values().stream().flatMap(Set::stream).toList();
    }

    /** Ends the commands that are a module's, or that wait for one of its types. */
    void unblockAll(LoadedModule module, String error) {
        all().stream()
                .filter(waiter -> waiter.command.documentation().module().equals(module.name())
                        || module.types().contains(waiter.wait.type()))
                .forEach(waiter -> end(waiter, error));
    }

    public void unblockAll(String error) {
        all().forEach(waiter -> end(waiter, error));
    }

    void endWait(Waiter waiter) {
        engine.lock().run(() -> end(waiter, null));
    }

    private void remove(Waiter waiter) {
        if (waiter.timer != null) {
            waiter.timer.cancel(false);
        }
        setAlarm(waiter, Keys.NO_DEADLINE);
        waiter.keys.forEach(key -> byKey.remove(key, waiter));
        bySession.computeIfPresent(waiter.session.id(), (id, all) -> all.remove(waiter) && all.isEmpty() ? null : all);
        count--;
        if (waiter.wait.evenIfGone()) {
            waiter.keys.forEach(key -> awaitingLoss.remove(key, waiter));
        }
    }

    void markReady(DatabaseKey key) {
        if (!byKey.of(key).isEmpty()) {
            ready.add(key);
        }
    }

    /** Runs the commands whose keys are ready, and those that they make ready in turn. */
    void serve() {
        while (!ready.isEmpty() && !engine.lock().isPaused()) {
            DatabaseKey key = ready.iterator().next();
            ready.remove(key);
            serve(key);
        }
    }

    private void serve(DatabaseKey key) {
        List<Waiter> served = new ArrayList<>();
        for (Waiter waiter : byKey.of(key)) {
            RedisObject object = engine.keyspace().database(key.database()).find(key.key(), Database.hash(key.key()));
            if (object == null && awaitingLoss.of(key).isEmpty()) {
                break;
            }
            boolean hasType = object != null && engine.keyspace().types().typeOf(object) == waiter.wait.type();
            if ((hasType || waiter.wait.evenIfGone()) && retry(waiter)) {
                served.add(waiter);
            }
        }
        served.forEach(this::remove);
    }

    /** Returns whether the command replied. */
    private boolean retry(Waiter waiter) {
        ReplyBuffer out = waiter.like.newBuffer();
        Session session = waiter.session;
        // The threads that share an embedded client may have selected another database since.
        int selected = session.database();
        session.select(waiter.database);
        EngineCall call =
                new EngineCall(engine, session, new Transaction(session), new BatchKeys(), out, EngineCall.Mode.RETRY);
        List<DatabaseKey> quiet =
                waiter.keys.stream().filter(key -> !ready.contains(key)).toList();
        boolean logged = call.runAlone(waiter.command, waiter.request);
        Wait again = call.awaited();
        if (again != null) {
            setAlarm(waiter, again.wakeTime());
            // A handler that opens its key for writing and then blocks again would wake itself for ever.
            quiet.forEach(ready::remove);
        }
        session.select(selected);
        return !call.isBlocked()
                && waiter.reply.complete(new LateReply(out, engine.journal().position(), logged));
    }

    /** Ends the blocked commands of a session, as at their timeout or with an error. Returns whether there were any. */
    public boolean unblock(long sessionId, @Nullable String error) {
        List<Waiter> blocked = List.copyOf(bySession.getOrDefault(sessionId, Set.of()));
        blocked.forEach(waiter -> end(waiter, error));
        return !blocked.isEmpty();
    }

    /** As {@link #unblock}, for the one command that will give this reply. */
    @SuppressWarnings("ReferenceEquality")
    void unblock(long sessionId, Future<LateReply> reply, String error) {
        List.copyOf(bySession.getOrDefault(sessionId, Set.of())).stream()
                .filter(waiter -> waiter.reply == reply)
                .forEach(waiter -> end(waiter, error));
    }

    private void end(Waiter waiter, @Nullable String error) {
        if (waiter.reply.isDone()) {
            return;
        }
        remove(waiter);
        engine.statistics().countCall(waiter.command, error != null);
        if (error != null) {
            engine.statistics().countError(error);
        }
        waiter.reply.complete(LateReply.of(
                waiter.like, waiter.session.protocol(), error == null ? waiter.whenOver : reply -> reply.error(error)));
    }

    /** Call it outside the engine's lock, once no command can run. */
    void close() {
        engine.lock().run(() -> unblockAll("UNBLOCKED Mortise is closed"));
        Threads.stop(timers);
    }
}
