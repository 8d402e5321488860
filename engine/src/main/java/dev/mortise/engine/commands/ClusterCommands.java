package dev.mortise.engine.commands;

import dev.mortise.api.Bytes;
import dev.mortise.api.CommandException;
import dev.mortise.api.CommandFlag;
import dev.mortise.api.Registry;
import java.util.List;
import java.util.stream.IntStream;

/** What is left of cluster mode in a server without one. A proxy can spread keys by {@code CLUSTER KEYSLOT}. */
final class ClusterCommands {
    private static final int SLOTS = 16_384;
    private static final int CRC16_XMODEM_POLYNOMIAL = 0x1021;

    private ClusterCommands() {}

    static void register(Registry registry) {
        registry.command("CLUSTER KEYSLOT")
                .string("key")
                .flags(CommandFlag.LOADING)
                .summary("Returns the hash slot that a key has in a Redis cluster.")
                .run(call -> call.reply().integer(crc16(hashedPart(call.args().next())) % SLOTS));
        for (String name : List.of("READONLY", "READWRITE")) {
            registry.group("connection")
                    .command(name)
                    .flags(CommandFlag.LOADING, CommandFlag.FAST)
                    .summary("Fails, as it does in any server outside a cluster.")
                    .run(call -> {
                        throw new CommandException("ERR This instance has cluster support disabled");
                    });
        }
    }

    /** What is between the first pair of braces, unless that is nothing. */
    private static Bytes hashedPart(Bytes key) {
        int open = indexOf(key, '{', 0);
        int close = indexOf(key, '}', open + 1);
        return close < key.length() && close > open + 1 ? key.slice(open + 1, close) : key;
    }

    private static int indexOf(Bytes key, char wanted, int from) {
        return IntStream.range(from, key.length())
                .filter(at -> key.get(at) == wanted)
                .findFirst()
                .orElse(key.length());
    }

    private static int crc16(Bytes bytes) {
        int crc = 0;
        for (int i = 0; i < bytes.length(); i++) {
            crc ^= (bytes.get(i) & 0xFF) << 8;
            for (int bit = 0; bit < Byte.SIZE; bit++) {
                crc = (crc << 1 ^ (crc >>> 15) * CRC16_XMODEM_POLYNOMIAL) & 0xFFFF;
            }
        }
        return crc;
    }
}
