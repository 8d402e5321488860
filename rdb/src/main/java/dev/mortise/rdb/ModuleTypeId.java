package dev.mortise.rdb;

import dev.mortise.api.DataType;

/** The 64 bits that name a module's type in a file: nine characters of six bits, and ten bits of version. */
record ModuleTypeId(String name, int version) {
    private static final String ALPHABET = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
    private static final int VERSION_BITS = 10;

    static ModuleTypeId of(long bits) {
        StringBuilder name = new StringBuilder();
        for (int shift = Long.SIZE - 6; shift >= VERSION_BITS; shift -= 6) {
            name.append(ALPHABET.charAt((int) (bits >>> shift) & 63));
        }
        return new ModuleTypeId(name.toString(), (int) bits & DataType.MAX_VERSION);
    }

    long bits() {
        long bits = 0;
        for (int i = 0; i < name.length(); i++) {
            bits = bits << 6 | ALPHABET.indexOf(name.charAt(i));
        }
        return bits << VERSION_BITS | version;
    }
}
