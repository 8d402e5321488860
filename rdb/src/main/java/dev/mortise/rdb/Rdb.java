package dev.mortise.rdb;

import dev.mortise.api.RdbDialect;

/** The numbers of the format. */
final class Rdb {
    /** The lowest version that we write. Redis since 5.0 and Valkey both read it, but not each other's. */
    static final int BASE_VERSION = 9;

    static final int MAX_REDIS_VERSION = 14;
    static final int VALKEY_VERSION = 80;
    static final int FIRST_VERSION_WITH_CHECKSUM = 5;
    static final int FIRST_VERSION_WITH_FUNCTIONS = 10;
    static final int HEADER_LENGTH = 9;

    static final int TYPE_OLD_MODULE = 6;
    static final int TYPE_MODULE = 7;
    static final int TYPE_ARRAY = 28;

    static final int OP_KEY_METADATA = 243;
    static final int OP_SLOT_SIZES = 244;
    static final int OP_FUNCTION = 245;
    static final int OP_OLD_FUNCTION = 246;
    static final int OP_MODULE_AUX = 247;
    static final int OP_IDLE = 248;
    static final int OP_FREQUENCY = 249;
    static final int OP_AUX = 250;
    static final int OP_SIZE_HINT = 251;
    static final int OP_EXPIRY_MILLIS = 252;
    static final int OP_EXPIRY_SECONDS = 253;
    static final int OP_SELECT = 254;
    static final int OP_END = 255;

    // The first byte of a length or a string.
    static final int LENGTH_14_BITS = 0x40;
    static final int LENGTH_32_BITS = 0x80;
    static final int LENGTH_64_BITS = 0x81;
    static final int STRING_INT8 = 0xC0;
    static final int STRING_INT16 = 0xC1;
    static final int STRING_INT32 = 0xC2;
    static final int STRING_LZF = 0xC3;

    private Rdb() {}

    static boolean isKnownVersion(int version) {
        return (version >= 1 && version <= MAX_REDIS_VERSION) || version == VALKEY_VERSION;
    }

    /** The lowest version that has a type byte. */
    static int versionFor(int typeByte, RdbDialect dialect) {
        if (typeByte >= 22) {
            return dialect == RdbDialect.VALKEY ? VALKEY_VERSION : typeByte >= 27 ? 14 : 12;
        }
        return typeByte >= 20 ? 11 : typeByte >= 16 ? 10 : BASE_VERSION;
    }

    static RdbDialect dialectOf(int version) {
        return version == VALKEY_VERSION ? RdbDialect.VALKEY : RdbDialect.REDIS;
    }
}
