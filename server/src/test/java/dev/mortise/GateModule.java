package dev.mortise;

import static dev.mortise.api.CommandFlag.BLOCKING;

import dev.mortise.api.Bytes;
import dev.mortise.api.Call;
import dev.mortise.api.DataType;
import dev.mortise.api.RedisModule;
import dev.mortise.api.Registry;
import dev.mortise.api.Wait;
import java.util.List;

/** A user's type that blocks: each opening of a gate lets one client pass. */
final class GateModule implements RedisModule {
    private static final DataType<long[]> TYPE = DataType.of("gate-type", () -> new long[1])
            .memory(openings -> 24)
            .emptyWhen(openings -> openings[0] == 0)
            .codec(0, (openings, out) -> out.writeUnsigned(openings[0]), in -> new long[] {in.readUnsigned()});

    @Override
    public void register(Registry registry) {
        registry.type(TYPE);
        registry.write("GATE.OPEN")
                .key("key")
                .run(call -> call.reply()
                        .integer(++call.keys().writeOrCreate(call.args().next(), TYPE)[0]));
        registry.write("GATE.CROWD").key("key").flags(BLOCKING).run(GateModule::waitForThree);
        registry.write("GATE.PASS").key("key").string("timeout").flags(BLOCKING).run(GateModule::pass);
    }

    private static void pass(Call call) {
        Bytes key = call.args().next();
        long timeout = Wait.parseSeconds(call.args().next());
        long[] openings = call.keys().write(key, TYPE);
        if (openings != null) {
            call.reply().integer(--openings[0]);
        } else if (!call.block(Wait.on(TYPE, List.of(key), timeout))) {
            call.reply().nilArray();
        }
    }

    /** Blocks with its key open for writing. */
    private static void waitForThree(Call call) {
        Bytes key = call.args().next();
        if (call.keys().writeOrCreate(key, TYPE)[0] >= 3 || !call.block(Wait.on(TYPE, List.of(key), 0))) {
            call.reply().ok();
        }
    }
}
