package dev.mortise.rdb;

import static java.util.Objects.requireNonNull;

import dev.mortise.api.DataType;
import dev.mortise.api.RdbDialect;
import dev.mortise.api.spi.ValueKind;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The readers that a file is written for: those of a family, from the first that knows an RDB version. */
public record RdbTarget(RdbDialect dialect, int maxVersion) {
    private static final Pattern RELEASE =
            Pattern.compile("(?i)(redis|valkey)[- ]?(\\d{1,3})(?:\\.(\\d{1,3}))?(\\.\\d+)?");

    /** The latest release of a family if it holds such values, and else that of Redis, which holds all. */
    public static RdbTarget preferring(RdbDialect dialect, Set<ValueKind> kinds) {
        return kinds.stream().allMatch(latest(dialect)::holds) ? latest(dialect) : latest(RdbDialect.REDIS);
    }

    public static RdbTarget latest(RdbDialect dialect) {
        return new RdbTarget(dialect, dialect == RdbDialect.VALKEY ? Rdb.VALKEY_VERSION : Rdb.MAX_REDIS_VERSION);
    }

    /**
     * Reads a name such as {@code redis-7.2} or {@code valkey-9}.
     *
     * @throws IllegalArgumentException with what is wrong
     */
    public static RdbTarget ofRelease(String name) {
        Matcher parts = RELEASE.matcher(name);
        if (!parts.matches()) {
            throw new IllegalArgumentException("name a release such as redis-7.2 or valkey-9.1");
        }
        int major = Integer.parseInt(parts.group(2));
        int minor = parts.group(3) == null ? 0 : Integer.parseInt(parts.group(3));
        if (parts.group(1).equalsIgnoreCase("valkey")) {
            if (major < 7) {
                throw new IllegalArgumentException("the first release of Valkey is 7.2");
            }
            return major >= 9 ? latest(RdbDialect.VALKEY) : new RdbTarget(RdbDialect.REDIS, 11);
        }
        if (major < 5) {
            throw new IllegalArgumentException("the oldest release that Mortise writes for is Redis 5");
        }
        if (major > 8 || (major == 8 && minor >= 8)) {
            return latest(RdbDialect.REDIS);
        }
        int version = major < 7 ? Rdb.BASE_VERSION : major > 7 || minor >= 4 ? 12 : minor >= 2 ? 11 : 10;
        return new RdbTarget(RdbDialect.REDIS, version);
    }

    public boolean holdsLibraries() {
        return maxVersion >= Rdb.FIRST_VERSION_WITH_FUNCTIONS;
    }

    public boolean holds(ValueKind kind) {
        return (!kind.needsLaterLayout() || laterTypeBytes(kind).containsKey(dialect)) && knows(typeByte(kind));
    }

    /** Whether such values are written in an earlier layout, which leaves out what was added since. */
    public boolean needsOlderLayout(ValueKind kind) {
        return typeByte(kind) != latest(dialect).typeByte(kind);
    }

    int typeByte(ValueKind kind) {
        DataType<?> type = kind.type();
        if (type.typeBytes().isEmpty()) {
            return Rdb.TYPE_MODULE;
        }
        if (kind.needsLaterLayout()) {
            return requireNonNull(laterTypeBytes(kind).get(dialect));
        }
        return knows(type.version())
                ? type.version()
                : type.olderLayouts().stream().filter(this::knows).findFirst().orElse(type.version());
    }

    private static Map<RdbDialect, Integer> laterTypeBytes(ValueKind kind) {
        return requireNonNull(kind.type().laterLayout()).typeBytes();
    }

    private boolean knows(int typeByte) {
        return Rdb.versionFor(typeByte, dialect) <= maxVersion;
    }
}
