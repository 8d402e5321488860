package dev.mortise.replication;

import dev.mortise.api.Bytes;
import dev.mortise.api.CommandException;
import dev.mortise.api.Numbers;
import dev.mortise.api.RdbDialect;
import dev.mortise.engine.Session;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a replica has said of itself with {@code REPLCONF}, before it asks for the data.
 *
 * @param takesMark whether a snapshot may come without its length, and end with a mark
 * @param takesNewId whether it can go on under another id
 * @param wantsOnlySnapshot as {@code redis-cli --rdb} does
 */
record Wishes(Address address, boolean takesMark, boolean takesNewId, boolean wantsOnlySnapshot, boolean readsValkey) {
    /** The capability of a replica that reads every dialect, whatever version it claims. */
    static final String MORTISE = "mortise";

    private static final String PREFIX = "replica ";
    private static final Pattern VALKEY_9_OR_LATER = Pattern.compile("(9|\\d{2,3})\\..*");

    /** Keeps an option until the replica asks, or throws the error for it. */
    static void note(Session session, Bytes option, Bytes value) {
        String name = option.toString().toLowerCase(Locale.ROOT);
        Map<String, String> attributes = session.profile().attributes;
        try {
            switch (name) {
                case "capa" ->
                    Stream.of("eof", "psync2", MORTISE)
                            .filter(value::is)
                            .forEach(known -> attributes.put(PREFIX + known, ""));
                case "listening-port" ->
                    attributes.put(
                            PREFIX + name,
                            Integer.toString(
                                    new Address("any", Math.clamp(Numbers.parseLong(value), -1, 1 << 16)).port()));
                case "ip-address" -> attributes.put(PREFIX + name, new Address(value.toString(), 0).host());
                case "rdb-only" -> attributes.put(PREFIX + name, Long.toString(Numbers.parseLong(value)));
                case "version" ->
                    attributes.put(
                            PREFIX + name,
                            value.slice(0, Math.min(value.length(), 16)).toString());
                default -> throw new CommandException("ERR Unrecognized REPLCONF option: " + option);
            }
        } catch (IllegalArgumentException e) {
            throw new CommandException("ERR " + e.getMessage());
        }
    }

    static Wishes of(Session session) {
        Map<String, String> said = session.profile().attributes;
        String peer = session.profile().address().replaceFirst(":\\d+$", "").replaceAll("[\\[\\]]", "");
        return new Wishes(
                new Address(
                        said.getOrDefault(PREFIX + "ip-address", peer.contains("/") ? "localhost" : peer),
                        Integer.parseInt(said.getOrDefault(PREFIX + "listening-port", "0"))),
                said.containsKey(PREFIX + "eof"),
                said.containsKey(PREFIX + "psync2"),
                said.getOrDefault(PREFIX + "rdb-only", "0").equals("1"),
                !said.containsKey(PREFIX + MORTISE)
                        && VALKEY_9_OR_LATER
                                .matcher(said.getOrDefault(PREFIX + "version", ""))
                                .matches());
    }

    /** Only Valkey announces a version. A tool that fetches a file gets what a save would write, for which this is null. */
    @Nullable
    RdbDialect dialect() {
        return readsValkey ? RdbDialect.VALKEY : wantsOnlySnapshot ? null : RdbDialect.REDIS;
    }

    boolean fitsTransferFor(Wishes other) {
        return takesMark == other.takesMark && dialect() == other.dialect();
    }
}
