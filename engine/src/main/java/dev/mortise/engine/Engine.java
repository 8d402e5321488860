package dev.mortise.engine;

import static java.util.Objects.requireNonNull;

import dev.mortise.api.CommandException;
import dev.mortise.api.CommandFlag;
import dev.mortise.api.FunctionLibrary;
import dev.mortise.api.Registry;
import dev.mortise.engine.access.Acl;
import dev.mortise.engine.catalog.Catalog;
import dev.mortise.engine.catalog.Command;
import dev.mortise.engine.clients.Clients;
import dev.mortise.engine.clients.Link;
import dev.mortise.engine.clients.Profile;
import dev.mortise.engine.clients.Tracking;
import dev.mortise.engine.insight.Insight;
import dev.mortise.engine.keyspace.EngineLock;
import dev.mortise.engine.keyspace.Keyspace;
import dev.mortise.engine.keyspace.Snapshot;
import dev.mortise.engine.pubsub.Channels;
import dev.mortise.engine.pubsub.KeyspaceEvents;
import java.time.InstantSource;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BinaryOperator;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * A keyspace with its commands. Any thread may run commands through a {@link Session}; they run one batch at a time, under
 * one lock, on the caller's thread.
 */
public final class Engine {
    /** Whether a stop of the server ends a script that has been running too long. */
    public enum Haste {
        NONE,
        IF_UNWRITTEN,
        /** If it has not written, or the log has all that came before it. */
        IF_NOTHING_IS_LOST,
        ALWAYS
    }

    private final Catalog catalog;
    private final ValueDumper dumper;
    private final InstantSource clock;
    private final Keyspace keyspace;
    private final Journal journal;
    private final Expirer expirer = new Expirer(this);
    private final ActiveExpiry activeExpiry = new ActiveExpiry(this);
    private final Waiters waiters = new Waiters(this);
    private final KeyChanges keyChanges;
    private final Channels channels = new Channels();
    private final KeyspaceEvents keyspaceEvents;
    private final EngineLock lock = new EngineLock();
    private final ModuleTasks tasks = new ModuleTasks(this);
    private final ModuleStates states;
    private final Holds holds = new Holds();
    private final Clients clients = new Clients(this);
    private final Tracking tracking;
    private final Insight insight;
    private final Acl acl;
    private final Evictor evictor;
    private final Watchdog watchdog;
    private final Lookahead lookahead;
    private final Statistics statistics;
    private final FunctionRegistry functions = new FunctionRegistry();
    private final RandomGenerator random = new SplittableRandom();
    private final AtomicLong lastSessionId = new AtomicLong();
    private Supplier<CompletableFuture<?>> flushAllListener = () -> CompletableFuture.completedFuture(null);
    private final boolean hasSystemClock;
    private volatile long recentMillis;
    private boolean loading;
    private boolean replica;
    private @Nullable String staleRefusal;
    private volatile boolean closed;
    private final AtomicReference<Haste> haste = new AtomicReference<>(Haste.NONE);

    /** The catalog must be installed before data is loaded or the first command runs. */
    public Engine(Catalog catalog, int databaseCount, ValueDumper dumper, InstantSource clock) {
        this.catalog = catalog;
        this.dumper = dumper;
        this.clock = clock;
        this.hasSystemClock = clock.equals(InstantSource.system());
        this.recentMillis = clock.millis();
        this.keyspace = new Keyspace(catalog.types(), catalog.settings(), databaseCount);
        this.lookahead = new Lookahead(keyspace);
        this.statistics = new Statistics(catalog);
        this.states = new ModuleStates(catalog, dumper);
        this.journal = new Journal(catalog, keyspace, states, dumper);
        Registry registry = catalog.builtIns();
        registry.setting(Transaction.MAX_INPUT);
        this.tracking = new Tracking(clients, registry);
        this.insight = new Insight(registry, clock);
        this.acl = new Acl(this, registry);
        this.evictor = new Evictor(this, keyspace, registry);
        this.watchdog = new Watchdog(lock, registry);
        this.keyChanges = new KeyChanges(keyspace, waiters, tracking);
        this.keyspaceEvents = new KeyspaceEvents(catalog, channels, tasks::add);
    }

    /** For a client in the same process, which needs no password. */
    public Session openSession() {
        return new Session(this, lastSessionId.incrementAndGet());
    }

    public Session openSession(Link link) {
        Session session = new Session(this, lastSessionId.incrementAndGet(), new Profile(link, clock.millis()));
        lock.run(() -> {
            session.profile().setUser(acl.firstUser());
            clients.add(session);
        });
        return session;
    }

    /** Speeds up batches that are about to run, of any sessions, by finding all their keys together. */
    public void lookAhead(List<Batch> batches) {
        lock.run(() -> lookahead.load(batches));
    }

    /** Makes the cut of a snapshot, which the caller must close. */
    public Snapshot beginSnapshot() {
        return lock.call(() -> {
            journal.beforeSnapshot();
            return keyspace.beginSnapshot(
                    lock, functions.all().stream().map(FunctionLibrary::code).toList(), states.saveAll());
        });
    }

    /** Deletes expired keys that no command has looked at. Call it about ten times a second. */
    public void expireKeys() {
        recentMillis = clock.millis();
        activeExpiry.run();
    }

    /** Evicts what is too much, as after {@code maxmemory} has been lowered, and frees large values. Call it as often. */
    public void releaseMemory() {
        evictor.runInBackground();
        keyspace.ledger().freeBacklog();
    }

    /** Reports a handler that runs long. Call it as often, on a thread that never waits for the lock. */
    public void watch() {
        watchdog.check();
    }

    /** Does for changes that no command has made what the end of a command would. */
    void afterBackgroundChanges() {
        tasks.deliverEvents();
        keyspace.ledger().freeUnreferenced();
        waiters.serve();
    }

    /** Runs the modules' timers that are due. Call it as often. */
    public void runTimers() {
        if (!catalog.modules().isEmpty()) {
            lock.run(tasks::runDueTimers);
        }
    }

    /** Does at once all that is due, for a test that has moved the clock. */
    public void catchUpWithClock() {
        lock.run(() -> {
            expireAllKeys();
            tasks.runDueTimers();
            waiters.catchUpWithClock();
        });
    }

    /** Gives back memory that deleted keys have left, and returns whether there may be more. Call it as often. */
    public boolean compact() {
        return Compaction.run(keyspace, lock);
    }

    /** Deletes every expired key and part in one hold of the lock. */
    public void expireAllKeys() {
        lock.run(() -> activeExpiry.sweep(Long.MAX_VALUE));
    }

    /** Sets what happens after {@code FLUSHALL}, whose reply waits for the returned future. */
    public void onFlushAll(Supplier<CompletableFuture<?>> listener) {
        flushAllListener = listener;
    }

    public CompletableFuture<?> flushedAll() {
        return flushAllListener.get();
    }

    /** Makes later commands throw {@link IllegalStateException}. */
    public void refuseCommands() {
        lock.run(() -> {
            closed = true;
            holds.unpause();
            lock.wakeAll();
        });
        waiters.close();
    }

    /** While the data is loading, clients can run only the commands that touch none. */
    public void setLoading(boolean isLoading) {
        lock.run(() -> loading = isLoading);
    }

    boolean isLoading() {
        return loading;
    }

    /** A replica leaves expiry, eviction and modules' listeners to its primary. Call it under the lock. */
    public void setReplica(boolean isReplica) {
        replica = isReplica;
    }

    public boolean isReplica() {
        return replica;
    }

    /** Sets the error, if any, for commands that would read data which is out of date. Call it under the lock. */
    public void refuseStaleReads(@Nullable String refusal) {
        staleRefusal = refusal;
    }

    /** Whether the data may change though no command asks for it, as by expiry. */
    public boolean mayChangeByItself() {
        return !replica && !holds.pausesWrites();
    }

    /** Throws the error that refuses a command while the data is loading, or a write that the files or the heap cannot take. */
    void checkMayRun(Command command) {
        if (lock.isPaused() && !command.flags().contains(CommandFlag.BUSY)) {
            throw new CommandException(
                    "BUSY Redis is busy running a script. You can only call SCRIPT KILL, FUNCTION KILL or SHUTDOWN NOSAVE.");
        }
        if (loading && !command.flags().contains(CommandFlag.LOADING)) {
            throw new CommandException("LOADING Redis is loading the dataset in memory");
        }
        if (command.writes()) {
            journal.checkWritable();
        }
        if (staleRefusal != null
                && Collections.disjoint(
                        command.flags(), Set.of(CommandFlag.LOADING, CommandFlag.ADMIN, CommandFlag.SCRIPT))) {
            checkNotStale();
        }
        if (command.grows()) {
            evictor.makeRoom();
            keyspace.ledger().checkRoom();
        }
    }

    boolean refusesStaleReads() {
        return staleRefusal != null;
    }

    void checkNotStale() {
        if (staleRefusal != null) {
            throw new CommandException(staleRefusal);
        }
    }

    /** Needs no lock. */
    public void raiseHaste(Haste least) {
        haste.accumulateAndGet(least, BinaryOperator.maxBy(Comparator.naturalOrder()));
    }

    /** For a stop that has failed, unless a more urgent one has come meanwhile. */
    public void withdrawHaste(Haste raised) {
        haste.compareAndSet(raised, Haste.NONE);
    }

    Haste haste() {
        return requireNonNull(haste.get());
    }

    /** Refuses commands, and frees every value. */
    public void close() {
        refuseCommands();
        lock.run(() -> {
            keyspace.flushAll();
            states.clear();
            if (!catalog.modules().isEmpty()) { // A thread that has called may keep the engine reachable for a while.
                catalog.install(List.of());
                catalog.dropOtherTypes();
            }
            keyspace.ledger().freeUnreferenced();
        });
        keyspace.ledger().freeBacklog();
    }

    boolean isClosed() {
        return closed;
    }

    public Catalog catalog() {
        return catalog;
    }

    public Keyspace keyspace() {
        return keyspace;
    }

    public Journal journal() {
        return journal;
    }

    public ValueDumper dumper() {
        return dumper;
    }

    public EngineLock lock() {
        return lock;
    }

    public InstantSource clock() {
        return clock;
    }

    /** Good enough for the LRU clock, and much quicker to read than the system's. Any other clock may jump. */
    long recentMillis() {
        return hasSystemClock ? recentMillis : clock.millis();
    }

    public Statistics statistics() {
        return statistics;
    }

    public FunctionRegistry functions() {
        return functions;
    }

    public long maxMemory() {
        return evictor.maxMemory();
    }

    public Clients clients() {
        return clients;
    }

    public Tracking tracking() {
        return tracking;
    }

    public Insight insight() {
        return insight;
    }

    public Acl acl() {
        return acl;
    }

    public ModuleStates states() {
        return states;
    }

    public ModuleTasks tasks() {
        return tasks;
    }

    public Holds holds() {
        return holds;
    }

    public Waiters waiters() {
        return waiters;
    }

    public KeyChanges keyChanges() {
        return keyChanges;
    }

    public Channels channels() {
        return channels;
    }

    KeyspaceEvents keyspaceEvents() {
        return keyspaceEvents;
    }

    Evictor evictor() {
        return evictor;
    }

    Watchdog watchdog() {
        return watchdog;
    }

    Expirer expirer() {
        return expirer;
    }

    Lookahead lookahead() {
        return lookahead;
    }

    RandomGenerator random() {
        return random;
    }
}
