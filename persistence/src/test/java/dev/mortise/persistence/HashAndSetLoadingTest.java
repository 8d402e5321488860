package dev.mortise.persistence;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mortise.api.Bytes;
import dev.mortise.api.MalformedDataException;
import dev.mortise.api.RdbDialect;
import dev.mortise.api.spi.TypedValue;
import dev.mortise.rdb.ValueCodec;
import dev.mortise.types.hash.Hash;
import dev.mortise.types.hash.HashModule;
import dev.mortise.types.set.MemberSet;
import dev.mortise.types.set.SetModule;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Every form in which Redis and Valkey have saved a hash or a set, written out by hand, and what damage does to them. */
class HashAndSetLoadingTest {
    /** Each holds a = 1 and b = x, or the members 1 and 2. A deadline is on a, at 4,096. */
    enum Form {
        HASH("04 02 0161 c001 0162 0178"),
        ZIPMAP("09 12 02 0161 010231 0000 0162 fe01000000 0078 ff"),
        ZIPLIST("0d 16 16000000 12000000 0400 000161 03f2 020162 030178 ff"),
        LISTPACK("10 12 12000000 0400 816102 0101 816202 817802 ff"),
        CANDIDATE_TABLE("16 02 5000 0161 0131 00 0162 0178"),
        VALKEY_TABLE("16 02 0161 0131 0010000000000000 0162 0178 ffffffffffffffff"),
        CANDIDATE_LISTPACK("17 18 18000000 0600 816102 0101 f1001003 816202 817802 0001 ff"),
        REDIS_TABLE("18 ff0f000000000000 02 02 0161 0131 00 0162 0178"),
        REDIS_LISTPACK("19 0100000000000000 18 18000000 0600 816102 0101 f1001003 816202 817802 0001 ff"),
        SET("02 02 0132 c001"),
        INTSET("0b 0c 02000000 02000000 0100 0200"),
        SET_LISTPACK("14 0b 0b000000 0200 0201 0101 ff");

        final String hex;

        Form(String hex) {
            this.hex = hex;
        }

        byte[] bytes() {
            return parse(hex);
        }

        int version() {
            return this == VALKEY_TABLE ? 80 : 12;
        }
    }

    private final ValueCodec codec = new ValueCodec(List.of(HashModule.TYPE, SetModule.TYPE));

    private static byte[] parse(String hex) {
        return HexFormat.of().parseHex(hex.replace(" ", ""));
    }

    private TypedValue<?> load(byte[] value, int version) {
        byte[] payload = Arrays.copyOf(value, value.length + 10);
        payload[value.length] = (byte) version;
        return codec.restore(Bytes.wrap(payload));
    }

    @ParameterizedTest
    @EnumSource
    void loadsEachForm(Form form) {
        Object value = load(form.bytes(), form.version()).value();

        if (value instanceof Hash hash) {
            assertEquals(2, hash.size());
            assertEquals(Bytes.of(1), hash.field(Bytes.of("a")));
            assertEquals(Bytes.of("x"), hash.field(Bytes.of("b")));
            assertEquals(form.bytes()[0] >= 22 ? 4096 : -1, hash.deadline(Bytes.of("a")));
            assertEquals(-1, hash.deadline(Bytes.of("b")));
        } else {
            List<Bytes> members = new ArrayList<>();
            ((MemberSet) value).forEachElement(members::add);
            assertEquals(List.of(Bytes.of(1), Bytes.of(2)), members);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "04 02 0161 0131 0161 0132, 12, appears twice",
        "10 0a 0a000000 0100 816102 ff, 12, incomplete",
        "09 07 02 0161 010031 ff, 12, its count is wrong",
        "09 04 01 0161 ff, 12, has no value",
        "09 07 01 0161 010531 ff, 12, past its end",
        "17 0f 0f000000 0300 816102 0101 817802 ff, 12, no valid time",
        "16 01 0161 0131 feffffffffffffff, 80, no valid time",
        "18 ffffffffffffff7f 01 05 0161 0131, 12, no valid time",
        "18 0500000000000000 01 81ffffffffffffffff 0161 0131, 12, no valid time",
        "02 02 0131 c001, 12, appears twice",
        "14 0b 0b000000 0200 0101 0101 ff, 12, appears twice",
        "0b 0c 02000000 02000000 0200 0100, 12, out of order",
        "0b 0c 02000000 02000000 0100 0100, 12, out of order",
        "0b 0c 02000000 03000000 0100 0200, 12, its count is wrong",
        "0b 0b 03000000 01000000 010000, 12, its width is unknown",
    })
    void namesTheDamage(String hex, int version, String cause) {
        String message = assertThrows(MalformedDataException.class, () -> load(parse(hex), version))
                .getMessage();

        assertTrue(message.contains(cause), message);
    }

    @ParameterizedTest
    @EnumSource
    void randomDamageIsRefusedByCauseOrGivesAValueThatSaves(Form form) {
        Random random = new Random(1);
        for (int round = 0; round < 3000; round++) {
            byte[] bytes =
                    Arrays.copyOf(form.bytes(), form.bytes().length + (round % 4 == 0 ? random.nextInt(-4, 5) : 0));
            for (int left = random.nextInt(1, 3); left > 0; left--) {
                bytes[random.nextInt(1, bytes.length)] = (byte) random.nextInt(random.nextBoolean() ? 4 : 256);
            }
            TypedValue<?> value;
            try {
                value = load(bytes, form.version());
            } catch (MalformedDataException refusal) {
                // Any other cause is a fault that the codec has caught.
                assertTrue(
                        refusal.getCause() == null || refusal.getCause() instanceof MalformedDataException,
                        refusal::toString);
                continue;
            }
            for (RdbDialect dialect : RdbDialect.values()) {
                byte[] saved = ValueCodec.dump(value, dialect);
                assertArrayEquals(saved, ValueCodec.dump(codec.restore(Bytes.wrap(saved)), dialect));
            }
        }
    }
}
