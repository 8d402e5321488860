package dev.mortise.types.hyperloglog;

import static dev.mortise.api.CommandFlag.FAST;

import dev.mortise.api.Arguments;
import dev.mortise.api.Bytes;
import dev.mortise.api.Call;
import dev.mortise.api.CommandException;
import dev.mortise.api.CommandFlag;
import dev.mortise.api.KeyUse;
import dev.mortise.api.RedisModule;
import dev.mortise.api.Registry;
import dev.mortise.api.Setting;
import dev.mortise.types.string.StringEditor;
import dev.mortise.types.string.StringModule;
import dev.mortise.types.string.StringValue;
import java.util.stream.IntStream;

/** The commands that estimate how many distinct elements a string has been given. An instance serves one engine. */
public final class HyperLogLogModule implements RedisModule {
    static final Setting<Long> MAX_SPARSE_BYTES = Setting.memory("hll-sparse-max-bytes", 3000);

    private final Registers registers = new Registers();

    @Override
    public void register(Registry registry) {
        registry.setting(MAX_SPARSE_BYTES);
        Registry sketches = registry.group("hyperloglog");
        sketches.write("PFADD")
                .uses(KeyUse.WRITE)
                .key("key")
                .syntax("[element...]")
                .flags(FAST)
                .summary("Adds elements to a HyperLogLog.")
                .run(HyperLogLogModule::add);
        sketches.read("PFCOUNT")
                .keys("key")
                .event("")
                .summary("Estimates how many distinct elements some HyperLogLogs have between them.")
                .run(this::count);
        sketches.write("PFMERGE")
                .uses(KeyUse.READ_WRITE, KeyUse.READ)
                .key("destkey")
                .syntax("[sourcekey:key...]")
                .event("pfadd")
                .summary("Adds the elements of some HyperLogLogs to another.")
                .run(this::merge);
        sketches.write("PFDEBUG")
                .flags(CommandFlag.DANGEROUS)
                .categories("hyperloglog", "admin")
                .syntax("<ENCODING|GETREG|TODENSE> key:key")
                .event("")
                .summary("Shows a HyperLogLog's form or its registers, or makes it dense.")
                .run(this::debug);
    }

    private static void add(Call call) {
        Arguments args = call.args();
        Sketch sketch = new Sketch(call, args.next());
        while (args.hasNext()) {
            sketch.add(args.next());
        }
        call.reply().integer(sketch.isChanged());
    }

    private void count(Call call) {
        long count = call.args().remaining() == 1 ? countOne(call) : union(call).estimate();
        call.reply().integer(count);
    }

    private long countOne(Call call) {
        StringEditor string = new StringEditor(call, call.args().next());
        if (!string.exists()) {
            return 0;
        }
        Bytes value = Header.check(string.bytes());
        if (Header.hasCount(value)) {
            return Header.count(value);
        }
        long count = Header.isDense(value) ? registers.clear().merge(value).estimate() : Sparse.estimate(value);
        if (call.keys().tryUpgrade()) {
            StringValue.Note note = string.open().note();
            Header.setCount(string.edit(), count);
            if (note instanceof Landmarks landmarks) {
                string.open().keep(landmarks);
            }
        }
        return count;
    }

    private void merge(Call call) {
        Bytes key = call.args().peek(0);
        Registers union = union(call);
        new Sketch(call, key).raiseTo(union);
        call.reply().ok();
    }

    private void debug(Call call) {
        Bytes action = call.args().next();
        Bytes key = call.args().next();
        Bytes value = StringModule.read(call, key);
        if (value == null) {
            throw new CommandException("ERR The specified key does not exist");
        }
        boolean wasDense = Header.isDense(Header.check(value));
        if (action.is("ENCODING")) {
            call.reply().status(wasDense ? "dense" : "sparse");
            return;
        }
        if (!action.is("GETREG") && !action.is("TODENSE")) {
            throw new CommandException("ERR Unknown PFDEBUG subcommand '" + action + "'");
        }
        Registers all = registers.clear().merge(value);
        if (!wasDense) {
            new Sketch(call, key).makeDense(all);
        }
        if (action.is("TODENSE")) {
            call.reply().integer(!wasDense);
        } else {
            call.reply().array(Registers.COUNT);
            IntStream.range(0, Registers.COUNT).forEach(register -> call.reply().integer(all.rank(register)));
        }
    }

    /** Reads the remaining arguments as keys. */
    private Registers union(Call call) {
        Registers union = registers.clear();
        while (call.args().hasNext()) {
            Bytes value = StringModule.read(call, call.args().next());
            if (value != null) {
                union.merge(Header.check(value));
            }
        }
        return union;
    }
}
