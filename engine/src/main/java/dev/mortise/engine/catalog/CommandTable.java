package dev.mortise.engine.catalog;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.mortise.api.Bytes;
import dev.mortise.api.CommandException;
import dev.mortise.api.spi.Request;
import dev.mortise.structures.LittleEndian;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds a command by the bytes of its name, in any letter case, without allocating. */
public final class CommandTable {
    private static final int MAX_ECHOED_LENGTH = 128;

    private final Map<String, Command> commands = new LinkedHashMap<>();

    /** An open-addressed copy of {@link #commands}. */
    private @Nullable Slot[] slots = new Slot[8];

    private static final class Slot {
        final byte[] name;
        final long head;
        /** The bit that tells the cases apart, in each letter of the head. */
        final long caseBits;

        final Command command;

        Slot(byte[] name, Command command) {
            this.name = name;
            this.head = head(name, 0, name.length);
            this.caseBits = head
                    ^ head(new String(name, US_ASCII).toUpperCase(Locale.ROOT).getBytes(US_ASCII), 0, name.length);
            this.command = command;
        }
    }

    /** Adds or replaces the command of a name in lower case. */
    void put(String name, Command command) {
        commands.put(name, command);
        if (commands.size() * 4 > slots.length) {
            slots = new Slot[slots.length * 2];
            commands.forEach(this::index);
        } else {
            index(name, command);
        }
    }

    private void index(String name, Command command) {
        byte[] bytes = name.getBytes(US_ASCII);
        slots[slotOf(bytes, 0, bytes.length)] = new Slot(bytes, command);
    }

    public List<Command> all() {
        return List.copyOf(commands.values());
    }

    public Stream<Command> withSubcommands() {
        return commands.values().stream()
                .flatMap(command -> Stream.concat(Stream.of(command), command.subcommands().stream()));
    }

    /** Finds a command by its {@link Command#name name}, in any letter case. */
    public @Nullable Command named(String name) {
        int bar = name.indexOf('|');
        Command command = commands.get((bar < 0 ? name : name.substring(0, bar)).toLowerCase(Locale.ROOT));
        if (bar < 0 || command == null) {
            return command;
        }
        CommandTable subcommands = command.subcommandTable();
        return subcommands == null ? null : subcommands.named(name.substring(bar + 1));
    }

    /** Returns the command or subcommand that a request names. */
    public @Nullable Command find(Request request) {
        Command command = find(request, 0);
        CommandTable subcommands = command == null ? null : command.subcommandTable();
        return subcommands == null || request.size() == 1 ? command : subcommands.find(request, 1);
    }

    /** Redis's error for a request that {@link #find(Request)} has no command for. */
    public CommandException unknown(Request request) {
        Command container = find(request, 0);
        if (container != null) {
            return new CommandException("ERR unknown subcommand '" + start(request.word(1), MAX_ECHOED_LENGTH)
                    + "'. Try " + container.name().toUpperCase(Locale.ROOT) + " HELP.");
        }
        StringBuilder arguments = new StringBuilder();
        for (int i = 1; i < request.size() && arguments.length() < MAX_ECHOED_LENGTH; i++) {
            arguments.append("'" + start(request.word(i), MAX_ECHOED_LENGTH - arguments.length()) + "' ");
        }
        return new CommandException("ERR unknown command '" + start(request.word(0), MAX_ECHOED_LENGTH) + "'"
                + (arguments.isEmpty() ? "" : ", with args beginning with: " + arguments));
    }

    private static Bytes start(Bytes word, int length) {
        return word.slice(0, Math.min(word.length(), length));
    }

    private @Nullable Command find(Request request, int position) {
        if (request.length(position) > CommandDeclaration.MAX_NAME_LENGTH) {
            return null;
        }
        Slot slot = slots[slotOf(request.array(), request.offset(position), request.length(position))];
        return slot == null ? null : slot.command;
    }

    /** Returns the slot that has the name, or the empty one where it belongs. */
    private int slotOf(byte[] array, int offset, int length) {
        long head = head(array, offset, length);
        for (int at = (int) ((((head | 0x2020202020202020L) + length) * 0x9E3779B97F4A7C15L) >>> 40); ; at++) {
            Slot slot = slots[at & (slots.length - 1)];
            if (slot == null || ((head | slot.caseBits) == slot.head && restSpells(slot.name, array, offset, length))) {
                return at & (slots.length - 1);
            }
        }
    }

    /** The first eight bytes of a name, which are all of most, as one number. */
    private static long head(byte[] array, int offset, int length) {
        long word = array.length - offset >= Long.BYTES
                ? LittleEndian.getLong(array, offset)
                : LittleEndian.getLong(Arrays.copyOfRange(array, offset, offset + Long.BYTES), 0);
        return length >= Long.BYTES ? word : word & ((1L << (Byte.SIZE * length)) - 1);
    }

    private static boolean restSpells(byte[] name, byte[] array, int offset, int length) {
        if (name.length != length) {
            return false;
        }
        for (int i = Long.BYTES; i < length; i++) {
            int actual = array[offset + i];
            if (actual != name[i] && (name[i] < 'a' || actual != name[i] - ('a' - 'A'))) {
                return false;
            }
        }
        return true;
    }
}
