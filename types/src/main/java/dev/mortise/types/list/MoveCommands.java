package dev.mortise.types.list;

import static dev.mortise.api.CommandFlag.BLOCKING;
import static dev.mortise.types.list.ListModule.TYPE;

import dev.mortise.api.Arguments;
import dev.mortise.api.Bytes;
import dev.mortise.api.Call;
import dev.mortise.api.KeyUse;
import dev.mortise.api.Registry;
import dev.mortise.api.Wait;
import dev.mortise.structures.PackedDeque;
import java.util.List;

/** Moving an element from an end of one list to an end of another, or of the same. */
final class MoveCommands {
    private static final String SIDES = "<LEFT|RIGHT> <LEFT|RIGHT>";

    private record Move(Bytes source, Bytes destination, Side from, Side to) {
        static Move read(Arguments args) {
            return new Move(args.next(), args.next(), args.nextChoice(Side.class), args.nextChoice(Side.class));
        }

        static Move readRightToLeft(Arguments args) {
            return new Move(args.next(), args.next(), Side.RIGHT, Side.LEFT);
        }
    }

    private MoveCommands() {}

    static void register(Registry registry) {
        registry.write("LMOVE")
                .uses(KeyUse.READ_WRITE, KeyUse.WRITE)
                .key("source")
                .key("destination")
                .syntax(SIDES)
                .summary("Moves an element from one list to another.")
                .run(call -> move(call, Move.read(call.args())));
        registry.write("RPOPLPUSH")
                .uses(KeyUse.READ_WRITE, KeyUse.WRITE)
                .key("source")
                .key("destination")
                .summary("Moves the last element of one list to the head of another.")
                .run(call -> move(call, Move.readRightToLeft(call.args())));
        registry.write("BLMOVE")
                .uses(KeyUse.READ_WRITE, KeyUse.WRITE)
                .key("source")
                .key("destination")
                .syntax(SIDES + " timeout:double")
                .flags(BLOCKING)
                .summary("Moves an element from one list to another, or waits for one.")
                .run(call -> moveOrWait(call, Move.read(call.args())));
        registry.write("BRPOPLPUSH")
                .uses(KeyUse.READ_WRITE, KeyUse.WRITE)
                .key("source")
                .key("destination")
                .syntax("timeout:double")
                .flags(BLOCKING)
                .summary("Moves the last element of one list to the head of another, or waits for one.")
                .run(call -> moveOrWait(call, Move.readRightToLeft(call.args())));
    }

    private static void move(Call call, Move move) {
        if (!tryMove(call, move)) {
            call.reply().nil();
        }
    }

    private static void moveOrWait(Call call, Move move) {
        long timeout = Wait.parseSeconds(call.args().next());
        if (tryMove(call, move)) {
            call.logAs("LMOVE", move.source, move.destination, move.from.name(), move.to.name());
        } else if (!call.block(Wait.on(TYPE, List.of(move.source), timeout))) {
            call.reply().nil();
        }
    }

    /** Returns false, without a reply, if there is no source. */
    private static boolean tryMove(Call call, Move move) {
        if (call.keys().read(move.source, TYPE) == null) {
            return false;
        }
        // The destination is opened first, so that its WRONGTYPE leaves nothing open.
        PackedDeque destination =
                call.keys().writeOrCreate(move.destination, TYPE).elements();
        PackedDeque source = call.keys().writeOrCreate(move.source, TYPE).elements();
        Bytes element = source.peek(move.from.end);
        call.reply().bulk(element);
        destination.push(move.to.end, element);
        source.drop(move.from.end, 1);
        call.event(TYPE, move.to.push, move.destination);
        call.event(TYPE, move.from.pop, move.source);
        return true;
    }
}
