package dev.mortise.engine;

import dev.mortise.api.Bytes;
import dev.mortise.api.Handler;
import dev.mortise.engine.catalog.LoadedModule;
import java.util.ArrayDeque;
import org.slf4j.LoggerFactory;

/** Runs the timers and the listeners of modules. Guarded by the engine's lock. */
public final class ModuleTasks {
    private record Event(String name, int database, Bytes key) {}

    private final Engine engine;
    private final ArrayDeque<Event> events = new ArrayDeque<>();
    private boolean delivering;

    ModuleTasks(Engine engine) {
        this.engine = engine;
    }

    /** A timer misses its turn while writes are refused. */
    void runDueTimers() {
        long now = engine.clock().millis();
        for (LoadedModule module : engine.catalog().modules()) {
            for (LoadedModule.Timer timer : module.timers()) {
                if (timer.takeTurn(now) && engine.journal().isWritable() && engine.mayChangeByItself()) {
                    run(module, "timer", 0, timer.handler());
                    engine.waiters().serve();
                }
            }
        }
    }

    /** Keeps an event for the listeners. */
    public void add(String event, int database, Bytes key) {
        if (engine.catalog().hasListeners() && !delivering && !engine.isLoading() && !engine.isReplica()) {
            events.add(new Event(event, database, key.copy()));
        }
    }

    void deliverEvents() {
        if (delivering || events.isEmpty() || engine.lock().isPaused()) {
            return;
        }
        delivering = true;
        try {
            while (!events.isEmpty()) {
                deliver(events.remove());
            }
        } finally {
            delivering = false;
        }
    }

    private void deliver(Event event) {
        for (LoadedModule module : engine.catalog().modules()) {
            for (LoadedModule.Subscription subscription : module.subscriptions()) {
                if (subscription.events().isEmpty() || subscription.events().contains(event.name)) {
                    run(
                            module,
                            "listener",
                            event.database,
                            call -> subscription.listener().onEvent(call, event.name, event.key));
                }
            }
        }
    }

    private void run(LoadedModule module, String role, int database, Handler handler) {
        Session session = new Session(engine, 0);
        session.select(database);
        Task task = new Task(handler);
        new EngineCall(
                        engine,
                        session,
                        new Transaction(session),
                        new BatchKeys(),
                        new ObjectReplies(),
                        EngineCall.Mode.UNIT)
                .runTask(true, task);
        if (task.failure != null) {
            LoggerFactory.getLogger(ModuleTasks.class)
                    .error("A {} of the module '{}' failed", role, module.name(), task.failure);
        }
    }
}
