package dev.mortise.examples.prefix;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.mortise.api.Bytes;
import dev.mortise.api.Call;
import dev.mortise.api.CommandException;
import dev.mortise.api.CommandFlag;
import dev.mortise.api.DataType;
import dev.mortise.api.MalformedDataException;
import dev.mortise.api.RedisModule;
import dev.mortise.api.Registry;
import dev.mortise.api.ValueReader;
import dev.mortise.api.ValueWriter;
import java.util.List;
import java.util.function.BiPredicate;

/** A set of words that lists those with a prefix, in order, without looking at any other. */
public final class PrefixModule implements RedisModule {
    static final DataType<RadixTree> TYPE = DataType.of("prefixidx", RadixTree::new)
            .encoding("radixtree")
            .memory(RadixTree::memory)
            .emptyWhen(tree -> tree.size() == 0)
            .rewrite((key, tree, out) ->
                    tree.complete("", Long.MAX_VALUE, word -> out.emit("PREFIX.ADD", key, bytes(word))))
            .codec(0, PrefixModule::save, PrefixModule::load);

    @Override
    public void register(Registry registry) {
        registry.type(TYPE);
        registry.write("PREFIX.ADD").key("key").strings("word").run(call -> change(call, RadixTree::add));
        registry.write("PREFIX.DEL")
                .key("key")
                .strings("word")
                .flags(CommandFlag.SHRINKS)
                .run(call -> change(call, RadixTree::remove));
        registry.read("PREFIX.COMPLETE")
                .key("key")
                .string("prefix")
                .integer("count")
                .run(call -> {
                    RadixTree tree = call.keys().readOrNew(call.args().next(), TYPE);
                    call.reply().beginArray();
                    tree.complete(
                            chars(call.args().next()),
                            call.args().nextAtLeast(1, "ERR the count must be positive"),
                            word -> call.reply().bulk(bytes(word)));
                    call.reply().endArray();
                });
    }

    /** Replies with how many of the words made a difference. */
    private static void change(Call call, BiPredicate<RadixTree, String> edit) {
        Bytes key = call.args().next();
        List<Bytes> words = call.args().next(call.args().remaining());
        if (words.stream().anyMatch(word -> word.length() > RadixTree.MAX_WORD_LENGTH)) {
            throw new CommandException("ERR a word may have at most " + RadixTree.MAX_WORD_LENGTH + " bytes");
        }
        RadixTree tree = call.keys().writeOrCreate(key, TYPE);
        long changed =
                words.stream().filter(word -> edit.test(tree, chars(word))).count();
        if (changed == 0) {
            call.keys().leaveUnchanged(key);
        }
        call.reply().integer(changed);
    }

    private static void save(RadixTree tree, ValueWriter out) {
        out.writeUnsigned(tree.size());
        tree.complete("", Long.MAX_VALUE, word -> out.writeBytes(bytes(word)));
    }

    private static RadixTree load(ValueReader in) {
        RadixTree tree = new RadixTree();
        for (int left = in.readCount(); left > 0; left--) {
            Bytes word = in.readView();
            if (word.length() > RadixTree.MAX_WORD_LENGTH || !tree.add(chars(word))) {
                throw new MalformedDataException("a word is too long, or appears twice");
            }
        }
        return tree;
    }

    /** One char for each byte, so that any bytes come back as they were. */
    private static String chars(Bytes word) {
        return new String(word.toArray(), ISO_8859_1);
    }

    private static Bytes bytes(String word) {
        return Bytes.wrap(word.getBytes(ISO_8859_1));
    }
}
