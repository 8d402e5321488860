package dev.mortise.api;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What the engine must know of a kind of value. Immutable, and compared by identity.
 *
 * <pre>{@code
 * static final DataType<Counter> TYPE = DataType.of("counter-1", Counter::new)
 *         .encoding("fields")
 *         .memory(counter -> 24)
 *         .codec(0, Counter::save, Counter::load);
 * }</pre>
 *
 * @param <T> the class of the values
 */
public final class DataType<T> {
    /** The highest version of a codec: the RDB format has ten bits for it. */
    public static final int MAX_VERSION = 1023;

    /** The most encodings that a type can have. */
    public static final int MAX_ENCODINGS = 8;

    private static final Pattern MODULE_TYPE_NAME = Pattern.compile("[A-Za-z0-9_-]{9}");

    // Bytes that mean something else where an RDB file has a type byte.
    private static final int MODULE_TYPE_BYTE = 7;
    private static final int FIRST_OPCODE = 243;

    private final String name;
    private final Supplier<T> factory;
    private final List<Encoding<T>> encodings;
    private final ToLongFunction<T> memory;
    private final @Nullable UnaryOperator<T> copier;
    private final @Nullable Consumer<T> finalizer;
    private final boolean freesOnAnyThread;
    private final Predicate<T> emptiness;
    private final @Nullable BiConsumer<T, SettingValues> reshaper;
    private final @Nullable Rewriter<T> rewriter;
    private final @Nullable ExpiringParts<T> expiringParts;
    private final char eventClass;
    private final int version;
    private final Set<Integer> typeBytes;
    private final List<Integer> olderLayouts;
    private final @Nullable LaterLayout<T> laterLayout;
    private final BiConsumer<T, ValueWriter> saver;
    private final Function<ValueReader, T> loader;

    private DataType(
            Builder<T> builder,
            int version,
            Set<Integer> typeBytes,
            BiConsumer<T, ValueWriter> saver,
            Function<ValueReader, T> loader) {
        this.name = builder.name;
        this.factory = builder.factory;
        this.encodings = builder.completeEncodings();
        this.memory = builder.requiredMemory();
        this.copier = builder.copier;
        this.finalizer = builder.finalizer;
        this.freesOnAnyThread = builder.freesOnAnyThread;
        this.emptiness = builder.emptiness;
        this.reshaper = builder.reshaper;
        this.rewriter = builder.rewriter;
        this.expiringParts = builder.expiringParts;
        this.eventClass = builder.eventClass;
        this.version = version;
        this.typeBytes = typeBytes;
        this.olderLayouts = builder.olderLayouts;
        this.laterLayout = builder.laterLayout;
        this.saver = saver;
        this.loader = loader;
    }

    /**
     * Starts a type, which {@link Builder#codec} completes.
     *
     * @param name what {@code TYPE} replies and files record: exactly nine of {@code A-Z a-z 0-9 - _}
     * @param factory makes the value for {@link Keys#writeOrCreate}
     */
    public static <T> Builder<T> of(String name, Supplier<T> factory) {
        return new Builder<>(name, factory);
    }

    /** What {@code TYPE} replies. */
    public String name() {
        return name;
    }

    /** What {@link ValueReader#version} gives for a value that is saved now. */
    public int version() {
        return version;
    }

    /** The RDB type bytes that the type reads. Empty unless it is one of Redis's own. */
    public Set<Integer> typeBytes() {
        return typeBytes;
    }

    /** The RDB type bytes that the type can also write, latest first. */
    public List<Integer> olderLayouts() {
        return olderLayouts;
    }

    /** What {@link Builder#laterLayout} was given, if anything. */
    public @Nullable LaterLayout<T> laterLayout() {
        return laterLayout;
    }

    /** Whether a value needs the {@link #laterLayout}. */
    public boolean needsLaterLayout(T value) {
        return laterLayout != null && laterLayout.isNeeded().test(value);
    }

    /** A value is in the first encoding that accepts it. The last accepts all, and is not inline. */
    public List<Encoding<T>> encodings() {
        return encodings;
    }

    /** Makes a new value with the type's factory. */
    public T create() {
        return requireNonNull(factory.get(), "the type's factory returned null");
    }

    /** The type's estimate of a value's bytes. */
    public long memory(T value) {
        return memory.applyAsLong(value);
    }

    /** Whether a key with this value is deleted: see {@link Builder#emptyWhen}. */
    public boolean isEmpty(T value) {
        return emptiness.test(value);
    }

    /** Runs what {@link Builder#reshape} was given, if anything. */
    public void reshape(T value, SettingValues settings) {
        if (reshaper != null) {
            reshaper.accept(value, settings);
        }
    }

    /** What {@link Builder#copy} was given, if anything. */
    public @Nullable UnaryOperator<T> copier() {
        return copier;
    }

    /** What {@link Builder#rewrite} was given, if anything. */
    public @Nullable Rewriter<T> rewriter() {
        return rewriter;
    }

    /** What {@link Builder#expiringParts} was given, if anything. */
    public @Nullable ExpiringParts<T> expiringParts() {
        return expiringParts;
    }

    /** The earliest deadline among a value's parts, or {@link Keys#NO_DEADLINE}. */
    public long nextPartDeadline(T value) {
        return expiringParts == null ? Keys.NO_DEADLINE : expiringParts.nextDeadline(value);
    }

    /** The letter that turns its keyspace events on. */
    public char eventClass() {
        return eventClass;
    }

    /** Whether {@link Builder#free} was called. */
    public boolean hasFreeHook() {
        return finalizer != null;
    }

    /** Whether {@link Builder#freeOnAnyThread} was called. */
    public boolean freesOnAnyThread() {
        return freesOnAnyThread;
    }

    /** Runs the free hook, if there is one. */
    public void free(T value) {
        if (finalizer != null) {
            finalizer.accept(value);
        }
    }

    /** Writes a value with the codec. */
    public void save(T value, ValueWriter out) {
        saver.accept(value, out);
    }

    /** Reads a value with the codec. */
    public T load(ValueReader in) {
        return requireNonNull(loader.apply(in), "the type's loader returned null");
    }

    @Override
    public String toString() {
        return name;
    }

    /**
     * Collects the parts of a type. The memory estimate and the codec are required.
     *
     * @param <T> the class of the values
     */
    public static final class Builder<T> {
        private final String name;
        private final Supplier<T> factory;
        private final List<Encoding<T>> encodings = new ArrayList<>();
        private String lastEncoding = "raw";
        private @Nullable ToLongFunction<T> memory;
        private @Nullable UnaryOperator<T> copier;
        private @Nullable Consumer<T> finalizer;
        private boolean freesOnAnyThread;
        private Predicate<T> emptiness = value -> false;
        private @Nullable BiConsumer<T, SettingValues> reshaper;
        private @Nullable Rewriter<T> rewriter;
        private @Nullable ExpiringParts<T> expiringParts;
        private char eventClass = 'd';
        private List<Integer> olderLayouts = List.of();
        private @Nullable LaterLayout<T> laterLayout;

        private Builder(String name, Supplier<T> factory) {
            this.name = name;
            this.factory = factory;
        }

        /**
         * Keeps the values that pass the test as bytes inside their key's record, where they cost no more than a
         * string. Handlers do not change: each lookup unpacks a value, and each write packs it again. A value that
         * outgrows the test becomes an object.
         */
        public Builder<T> inlineEncoding(
                String name, Predicate<T> accepts, Function<T, Bytes> pack, Function<Bytes, T> unpack) {
            encodings.add(new Encoding<>(name, accepts, new Encoding.Inline<>(pack, unpack)));
            return this;
        }

        /** Names the encoding of the objects that pass the test. */
        public Builder<T> encoding(String name, Predicate<T> accepts) {
            encodings.add(new Encoding<>(name, accepts, null));
            return this;
        }

        /** Names the encoding of the values that no other accepts. The default is {@code raw}. */
        public Builder<T> encoding(String name) {
            lastEncoding = name;
            return this;
        }

        /**
         * Lets a value change its form, but not its content, after a write or a load and before its encoding is chosen. This is where
         * a setting such as a size threshold takes effect.
         */
        public Builder<T> reshape(BiConsumer<T, SettingValues> reshaper) {
            this.reshaper = reshaper;
            return this;
        }

        /** Estimates the bytes that an object takes. It runs after every write, so it must take constant time. */
        public Builder<T> memory(ToLongFunction<T> estimate) {
            memory = estimate;
            return this;
        }

        /**
         * Makes an independent copy, which a write needs when {@code COPY} or a snapshot shares the value. Without it
         * the engine saves and loads the value, and clients wait for that long.
         */
        public Builder<T> copy(UnaryOperator<T> copier) {
            this.copier = copier;
            return this;
        }

        /**
         * Runs once for each value that was kept as an object, when no key or snapshot has it any more, and for each that the engine
         * created or copied for a command and did not keep.
         */
        public Builder<T> free(Consumer<T> finalizer) {
            this.finalizer = finalizer;
            return this;
        }

        /** As {@link #free}, for a hook that needs no lock. For a large value it then runs in the background, and no client waits for it. */
        public Builder<T> freeOnAnyThread(Consumer<T> finalizer) {
            freesOnAnyThread = true;
            return free(finalizer);
        }

        /** Deletes a key when a write leaves its value like this, as Redis does with an empty list. */
        public Builder<T> emptyWhen(Predicate<T> emptiness) {
            this.emptiness = emptiness;
            return this;
        }

        /** Lets parts of a value expire by themselves. */
        public Builder<T> expiringParts(ExpiringParts<T> parts) {
            this.expiringParts = parts;
            return this;
        }

        /** The letter of {@code notify-keyspace-events} that turns the type's events on. The default is {@code d}, for modules. */
        public Builder<T> eventClass(char letter) {
            check("$lshztd".indexOf(letter) >= 0, "its event class must be one of $ l s h z t d");
            eventClass = letter;
            return this;
        }

        /** Gives the commands for a log that is rewritten as commands. Without it the value is one {@code RESTORE}. */
        public Builder<T> rewrite(Rewriter<T> rewriter) {
            this.rewriter = rewriter;
            return this;
        }

        /**
         * For one of Redis's own types, the earlier RDB type bytes that it can write for an older server, latest first. The saver
         * finds the wanted one in {@link ValueWriter#version}.
         */
        public Builder<T> olderLayouts(Integer... typeBytes) {
            olderLayouts = List.of(typeBytes);
            return this;
        }

        /** For one of Redis's own types, a layout for the values that the usual one cannot hold. */
        public Builder<T> laterLayout(LaterLayout<T> layout) {
            laterLayout = layout;
            return this;
        }

        /**
         * Completes a type whose values are saved as Redis module values, which a C module of the same name can read.
         *
         * @param version 0 to 1023. Raise it when the fields change; the loader finds the version of older data in
         *     {@link ValueReader#version}
         * @param save may run on another thread while commands read the value, and must change nothing
         */
        public DataType<T> codec(int version, BiConsumer<T, ValueWriter> save, Function<ValueReader, T> load) {
            check(MODULE_TYPE_NAME.matcher(name).matches(), "its name must be exactly nine of A-Z a-z 0-9 - _");
            check(version >= 0 && version <= MAX_VERSION, "its version must be from 0 to " + MAX_VERSION);
            return new DataType<>(this, version, Set.of(), save, load);
        }

        /** As {@link #codec(int, BiConsumer, Function)}, with the three parts in one object, such as a {@code KryoCodec}. */
        public DataType<T> codec(Codec<T> codec) {
            return codec(codec.version(), codec::save, codec::load);
        }

        /**
         * Completes one of Redis's own types, which keeps Redis's name and is saved in Redis's layout, without tags
         * between the fields.
         *
         * @param typeByte the RDB type byte of what {@code save} writes
         * @param otherTypeBytes further layouts that {@code load} reads, told apart by {@link ValueReader#version}
         */
        public DataType<T> redisCodec(
                int typeByte, BiConsumer<T, ValueWriter> save, Function<ValueReader, T> load, int... otherTypeBytes) {
            Set<Integer> typeBytes = new HashSet<>(Set.of(typeByte));
            Arrays.stream(otherTypeBytes).forEach(typeBytes::add);
            for (int claimed : typeBytes) {
                check(
                        claimed >= 0 && claimed < FIRST_OPCODE && claimed != MODULE_TYPE_BYTE,
                        "it cannot claim the RDB type byte " + claimed);
            }
            return new DataType<>(this, typeByte, Set.copyOf(typeBytes), save, load);
        }

        private List<Encoding<T>> completeEncodings() {
            List<Encoding<T>> all = new ArrayList<>(encodings);
            all.add(new Encoding<>(lastEncoding, value -> true, null));
            check(all.size() <= MAX_ENCODINGS, "it has more than " + MAX_ENCODINGS + " encodings");
            return List.copyOf(all);
        }

        private ToLongFunction<T> requiredMemory() {
            check(memory != null, "it has no memory estimate; call memory(...)");
            return requireNonNull(memory);
        }

        private void check(boolean condition, String problem) {
            if (!condition) {
                throw new IllegalArgumentException("type '" + name + "' is invalid: " + problem);
            }
        }
    }
}
