package dev.mortise.types.bitmap;

import static dev.mortise.api.CommandFlag.FAST;

import dev.mortise.api.Arguments;
import dev.mortise.api.Bytes;
import dev.mortise.api.Call;
import dev.mortise.api.CommandException;
import dev.mortise.api.KeyUse;
import dev.mortise.api.Keys;
import dev.mortise.api.Numbers;
import dev.mortise.api.RedisModule;
import dev.mortise.api.Registry;
import dev.mortise.types.string.StringEditor;
import dev.mortise.types.string.StringModule;
import dev.mortise.types.string.StringValue;
import java.util.Objects;

/** The commands that treat a string as an array of bits. */
public final class BitmapModule implements RedisModule {
    private static final String GET = "GET encoding offset:integer";

    @Override
    public void register(Registry registry) {
        Registry bitmaps = registry.group("bitmap");
        bitmaps.write("SETBIT")
                .key("key")
                .syntax("offset:integer value:integer")
                .summary("Sets or clears a bit, and returns the old one.")
                .run(BitmapModule::setBit);
        bitmaps.read("GETBIT")
                .key("key")
                .syntax("offset:integer")
                .flags(FAST)
                .summary("Returns a bit.")
                .run(BitmapModule::getBit);
        bitmaps.read("BITCOUNT")
                .key("key")
                .syntax("[start:integer end:integer [BYTE|BIT]]")
                .summary("Counts the bits that are set.")
                .run(BitmapModule::count);
        bitmaps.read("BITPOS")
                .key("key")
                .syntax("bit:integer [start:integer [end:integer [BYTE|BIT]]]")
                .summary("Finds the first bit that is set, or clear.")
                .run(BitmapModule::position);
        bitmaps.write("BITOP")
                .uses(KeyUse.WRITE, KeyUse.READ)
                .syntax("<AND|OR|XOR|NOT|DIFF|DIFF1|ANDOR|ONE>")
                .key("destkey")
                .keys("key")
                .event("set")
                .summary("Combines strings bit by bit, and stores the result.")
                .run(BitmapModule::combine);
        bitmaps.write("BITFIELD")
                .key("key")
                .syntax("[" + GET + "|[OVERFLOW <WRAP|SAT|FAIL>] <SET encoding offset:integer value:integer"
                        + "|INCRBY encoding offset:integer increment:integer>]...")
                .event("")
                .summary("Reads and changes integers of any width in a string.")
                .run(FieldCommands::readAndWrite);
        bitmaps.read("BITFIELD_RO")
                .key("key")
                .syntax("[" + GET + "]...")
                .flags(FAST)
                .summary("Reads integers of any width in a string.")
                .run(FieldCommands::readOnly);
    }

    private static void setBit(Call call) {
        Bytes key = call.args().next();
        Field bit = Field.nextBit(call);
        long value = Numbers.parseOr(call.args().next(), -1);
        if (value != 0 && value != 1) {
            throw new CommandException("ERR bit is not an integer or out of range");
        }
        StringEditor string = new StringEditor(call, key);
        bit.makeRoom(string);
        long old = bit.get(string.bytes());
        if (old != value) {
            bit.set(string.edit(), value);
        }
        call.reply().integer(old);
    }

    private static void getBit(Call call) {
        Bytes key = call.args().next();
        Field bit = Field.nextBit(call);
        call.reply().integer(bit.get(readOrEmpty(call, key)));
    }

    private static void count(Call call) {
        Arguments args = call.args();
        Bytes key = args.next();
        if (args.remaining() == 1 || args.remaining() > 3) {
            throw CommandException.syntax();
        }
        BitRange range = args.hasNext() ? new BitRange(args.nextLong(), args.nextLong(), unit(args, 0)) : BitRange.ALL;
        Bytes string = readOrEmpty(call, key);
        call.reply().integer(range.isBackwardsFromEnd() ? 0 : Bits.count(string, range.from(string), range.to(string)));
    }

    private static void position(Call call) {
        Arguments args = call.args();
        Bytes key = args.next();
        long bit = args.nextLong();
        if (bit != 0 && bit != 1) {
            throw new CommandException("ERR The bit argument must be 1 or 0.");
        }
        if (args.remaining() > 3) {
            throw CommandException.syntax();
        }
        long start = args.hasNext() ? args.nextLong() : 0;
        int unit = unit(args, 1); // Redis complains of the unit before the end.
        boolean hasEnd = args.hasNext();
        BitRange range = new BitRange(start, hasEnd ? args.nextLong() : -1, unit);
        Bytes string = StringModule.read(call, key);
        if (string == null) {
            call.reply().integer(bit == 0 ? 0 : -1);
            return;
        }
        long from = range.from(string);
        long to = range.to(string);
        long found = Bits.find(string, from, to, bit == 1);
        boolean findsPadding = found < 0 && bit == 0 && !hasEnd && from < to;
        call.reply().integer(findsPadding ? to : found);
    }

    /** The bits in the unit that an optional argument names. */
    private static int unit(Arguments args, int ahead) {
        if (args.remaining() <= ahead || args.peek(ahead).is("BYTE")) {
            return Byte.SIZE;
        }
        if (args.peek(ahead).is("BIT")) {
            return 1;
        }
        throw CommandException.syntax();
    }

    private static void combine(Call call) {
        Arguments args = call.args();
        Operator operator = args.nextChoice(Operator.class);
        Bytes key = args.next();
        Bytes[] sources = new Bytes[args.remaining()];
        operator.checkSourceCount(sources.length);
        int length = 0;
        for (int i = 0; i < sources.length; i++) {
            sources[i] = readOrEmpty(call, args.next());
            length = Math.max(length, sources[i].length());
        }
        if (length == 0) {
            call.keys().delete(key);
        } else {
            Combiner combiner = new Combiner(operator, sources, length);
            StringValue result = valueToOverwrite(call.keys(), key, length);
            combiner.writeTo(result.resize(length));
            call.keys().put(key, StringModule.TYPE, result);
        }
        call.reply().integer(length);
    }

    /** A large array takes longer to allocate than to fill, so the key's own is used if it is the right size. */
    private static StringValue valueToOverwrite(Keys keys, Bytes key, int length) {
        StringValue old = length > StringValue.MAX_EDITED_INLINE_LENGTH ? StringModule.writeIfString(keys, key) : null;
        if (old != null && old.length() == length) {
            return old;
        }
        keys.leaveUnchanged(key);
        return StringModule.TYPE.create();
    }

    private static Bytes readOrEmpty(Call call, Bytes key) {
        return Objects.requireNonNullElse(StringModule.read(call, key), Bytes.EMPTY);
    }
}
