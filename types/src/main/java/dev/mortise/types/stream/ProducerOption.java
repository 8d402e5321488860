package dev.mortise.types.stream;

import com.dynatrace.hash4j.hashing.HashValue128;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.mortise.api.Arguments;
import dev.mortise.api.Bytes;
import dev.mortise.api.CommandException;
import dev.mortise.structures.LittleEndian;
import org.jspecify.annotations.Nullable;

/**
 * The {@code IDMP} or {@code IDMPAUTO} option of {@code XADD}.
 *
 * @param given null if the request is known by its fields
 */
record ProducerOption(Bytes producer, @Nullable Bytes given) {
    static final String SYNTAX = "[IDMPAUTO pid|IDMP pid iid]";

    static boolean isNext(Arguments args) {
        return args.peek(0).is("IDMP") ? args.remaining() > 2 : args.peek(0).is("IDMPAUTO") && args.remaining() > 1;
    }

    static ProducerOption read(Arguments args) {
        String option = args.next().is("IDMP") ? "IDMP" : "IDMPAUTO";
        Bytes producer = nonEmpty(args.next(), option, "producer");
        return new ProducerOption(producer, option.equals("IDMP") ? nonEmpty(args.next(), option, "idempotent") : null);
    }

    private static Bytes nonEmpty(Bytes id, String option, String kind) {
        if (id.isEmpty()) {
            throw new CommandException("ERR syntax error, " + option + " requires a non-empty " + kind + " ID");
        }
        return id;
    }

    Bytes request(Bytes[] fields) {
        return given == null ? digest(fields) : given;
    }

    /** Equal to Redis's, whose files have such records. The order of the pairs does not count. */
    private static Bytes digest(Bytes[] fields) {
        long[] sum = new long[2];
        long[] parity = new long[2];
        for (int i = 0; i < fields.length; i += 2) {
            Bytes name = fields[i];
            Bytes value = fields[i + 1];
            HashValue128 pair = Hashing.xxh3_128()
                    .hashStream()
                    .putBytes(name.array(), name.offset(), name.length())
                    .putLong(name.length())
                    .putBytes(value.array(), value.offset(), value.length())
                    .get();
            long[] halves = {pair.getLeastSignificantBits(), pair.getMostSignificantBits()};
            for (int half = 0; half < 2; half++) {
                sum[half] += halves[half];
                parity[half] ^= halves[half];
            }
        }
        byte[] digest = new byte[2 * Long.BYTES];
        for (int half = 0; half < 2; half++) {
            LittleEndian.putLong(digest, half * Long.BYTES, sum[half] ^ Long.rotateLeft(parity[1 - half], 1));
        }
        return Bytes.wrap(digest);
    }
}
