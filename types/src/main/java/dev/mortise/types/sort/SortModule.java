package dev.mortise.types.sort;

import dev.mortise.api.Bytes;
import dev.mortise.api.Call;
import dev.mortise.api.CommandException;
import dev.mortise.api.CommandFlag;
import dev.mortise.api.Elements;
import dev.mortise.api.KeyUse;
import dev.mortise.api.Keys;
import dev.mortise.api.RedisModule;
import dev.mortise.api.Registry;
import dev.mortise.structures.End;
import dev.mortise.types.list.ListModule;
import dev.mortise.types.list.ListValue;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** {@code SORT} and {@code SORT_RO}. */
public final class SortModule implements RedisModule {
    /** {@code GET} patterns multiply a result, so it can be far larger than all the data. */
    private static final long MAX_STORED_BYTES = Runtime.getRuntime().maxMemory() / 8;

    @Override
    public void register(Registry registry) {
        Registry generic = registry.group("generic");
        generic.write("SORT")
                .categories("set", "sortedset", "list")
                .uses(KeyUse.READ, KeyUse.WRITE)
                .flags(CommandFlag.DANGEROUS)
                .key("key")
                .syntax(SortQuery.SYNTAX + " [STORE destination:key]")
                .event("sortstore")
                .summary("Sorts the elements of a key, and returns or stores them.")
                .run(call -> sort(call, true));
        generic.read("SORT_RO")
                .categories("set", "sortedset", "list")
                .flags(CommandFlag.DANGEROUS)
                .key("key")
                .syntax(SortQuery.SYNTAX)
                .summary("Returns the elements of a key, sorted.")
                .run(call -> sort(call, false));
    }

    private static void sort(Call call, boolean mayStore) {
        Keys keys = call.keys();
        Bytes key = call.args().next();
        SortQuery query = new SortQuery(call.args(), mayStore);
        Elements source = keys.readAs(key, Elements.class);
        List<Bytes> selected = source == null ? List.of() : query.select(source, keys);
        long length = (long) selected.size() * query.outputs().size();
        if (length > Integer.MAX_VALUE) {
            throw new CommandException("ERR the result would have too many elements");
        }
        Bytes destination = query.destination();
        if (destination == null) {
            call.reply().array((int) length);
            forEachOutput(keys, selected, query.outputs(), call.reply()::bulk);
        } else {
            ListValue list = new ListValue();
            forEachOutput(keys, selected, query.outputs(), output -> {
                list.elements().push(End.TAIL, output == null ? Bytes.EMPTY : output);
                if (list.elements().memory() > MAX_STORED_BYTES && !call.isReplay()) {
                    throw new CommandException(
                            "OOM the result would be larger than " + (MAX_STORED_BYTES >> 20) + " MB");
                }
            });
            keys.put(destination, ListModule.TYPE, list);
            call.reply().integer(length);
        }
    }

    private static void forEachOutput(
            Keys keys, List<Bytes> elements, List<Lookup> outputs, Consumer<@Nullable Bytes> sink) {
        for (Bytes element : elements) {
            for (Lookup output : outputs) {
                sink.accept(output.find(keys, element));
            }
        }
    }
}
