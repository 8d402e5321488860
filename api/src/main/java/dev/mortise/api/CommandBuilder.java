package dev.mortise.api;

/**
 * The one declaration of a command. Arguments are listed in order, and give the command's arity, key positions and
 * {@code COMMAND DOCS}.
 *
 * <pre>{@code
 * registry.write("NTINSERT").key("key").integers("value").run(NewTypeModule::insert);
 * }</pre>
 */
public interface CommandBuilder {
    /** Adds one key. */
    CommandBuilder key(String name);

    /** Adds one or more keys. */
    CommandBuilder keys(String name);

    /** Adds one argument of any bytes. */
    CommandBuilder string(String name);

    /** Adds one or more arguments of any bytes. */
    CommandBuilder strings(String name);

    /** Adds one 64-bit integer. Anything else is refused before the handler runs. */
    CommandBuilder integer(String name);

    /** Adds one or more 64-bit integers. Anything else is refused before the handler runs. */
    CommandBuilder integers(String name);

    /**
     * Adds arguments in the notation of Redis's manual, such as {@code "[NX|XX] [EX seconds:integer] <field
     * value>..."}. The handler checks them as it reads.
     *
     * <p>An upper-case word stands for itself, as do {@code = ~ * $}. A lower-case word is an argument, with an optional kind: {@code :key},
     * {@code :integer}, {@code :double}, {@code :pattern} or {@code :unix-time}. {@code [a]} is optional, {@code <a b>}
     * groups, {@code a|b} is a choice, and {@code a...} repeats. An argument named {@code numkeys} counts the keys that follow it. In {@code STREAMS key:key... id...} the lists after the word are equally long.
     */
    CommandBuilder syntax(String notation);

    /**
     * Says what the command does with each of its keys, in order; the last use goes for the rest. By default a read reads them, and a write
     * reads and changes them. Whatever is declared, a handler can read and change only what its user may.
     */
    CommandBuilder uses(KeyUse... uses);

    /** Puts the command into ACL categories, which may be new ones, in place of its group's. Those that follow from its flags stay. */
    CommandBuilder categories(String... names);

    /** Sets the sentence that {@code COMMAND DOCS} shows. */
    CommandBuilder summary(String summary);

    /** Adds properties, which {@code COMMAND} shows and the engine acts on. */
    CommandBuilder flags(CommandFlag... flags);

    /**
     * Names the keyspace event of each key that the command writes. The default is the command's name in lower case, and an
     * empty name is no event. The engine adds {@code del}, {@code expire} and the like.
     */
    CommandBuilder event(String name);

    /** Speeds up pipelines of this command on a large value. Its first argument must be the value's key. */
    <T> CommandBuilder prefetch(DataType<T> type, Prefetcher<T> prefetcher);

    /** Completes the declaration. */
    void run(Handler handler);
}
