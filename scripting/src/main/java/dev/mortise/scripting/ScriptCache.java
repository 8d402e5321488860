package dev.mortise.scripting;

import dev.mortise.api.Bytes;
import dev.mortise.api.CommandException;
import dev.mortise.api.Shebang;
import dev.mortise.scripting.lua.Lua;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SequencedMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The scripts of {@code EVAL} by their SHA-1. Those that {@code SCRIPT LOAD} has brought stay, and of the others the latest few. */
final class ScriptCache {
    private static final int MAX_EVALUATED = 500;
    private static final long MAX_SOURCE_BYTES = Runtime.getRuntime().maxMemory() / 16;

    record Entry(Compiled code, Bytes source) {}

    final LazySandbox sandbox;
    long evictions;

    private final Map<Bytes, Entry> loaded = new HashMap<>();
    private final SequencedMap<Bytes, Entry> evaluated = new LinkedHashMap<>(16, 0.75f, true);
    private long sourceBytes;

    ScriptCache(LazySandbox sandbox) {
        this.sandbox = sandbox;
    }

    static Bytes sha1(Bytes bytes) {
        try {
            MessageDigest digest = MessageDigest.getInstance("SHA-1");
            digest.update(bytes.array(), bytes.offset(), bytes.length());
            return Bytes.of(HexFormat.of().formatHex(digest.digest()));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    int size() {
        return loaded.size() + evaluated.size();
    }

    long sourceBytes() {
        return sourceBytes;
    }

    /** The hash may be in either case. */
    @Nullable
    Entry find(Bytes hash) {
        Entry entry = findExactly(hash);
        return entry != null || hash.length() != 40
                ? entry
                : findExactly(Bytes.of(hash.toString().toLowerCase(Locale.ROOT)));
    }

    private @Nullable Entry findExactly(Bytes hash) {
        Entry entry = loaded.get(hash);
        return entry == null ? evaluated.get(hash) : entry;
    }

    Compiled add(Bytes source, boolean stays) {
        Bytes hash = sha1(source);
        Entry entry = findExactly(hash);
        if (entry == null) {
            entry = new Entry(compile(source, hash.toString(), stays), source.copy());
            sourceBytes += source.length();
            evaluated.put(hash, entry);
        }
        if (stays && evaluated.remove(hash) != null) {
            loaded.put(hash, entry);
        }
        return entry.code;
    }

    private Compiled compile(Bytes source, String hash, boolean stays) {
        Shebang shebang = Shebang.starts(source) ? checked(Shebang.of(source)) : null;
        List<String> flags = shebang == null ? null : flagsOf(shebang);
        Lua lua = sandbox.get().lua;
        while (!evaluated.isEmpty()
                && ((!stays && evaluated.size() >= MAX_EVALUATED)
                        || sourceBytes + source.length() > MAX_SOURCE_BYTES)) {
            Entry oldest = evaluated.pollFirstEntry().getValue();
            lua.release(oldest.code.reference());
            sourceBytes -= oldest.source.length();
            evictions++;
        }
        if (sourceBytes + source.length() > MAX_SOURCE_BYTES) {
            throw new CommandException(
                    "OOM scripts may take at most " + (MAX_SOURCE_BYTES >> 20) + " MB; see SCRIPT FLUSH");
        }
        String error = lua.compile(shebang == null ? source : shebang.body(), "user_script");
        if (error != null) {
            throw new CommandException("ERR Error compiling script (new function): " + error);
        }
        return new Compiled(hash, lua.keep(), flags, null);
    }

    private static Shebang checked(@Nullable Shebang shebang) {
        if (shebang == null || !shebang.engine().equals("lua")) {
            throw new CommandException(
                    shebang == null
                            ? "ERR Invalid script shebang"
                            : "ERR Unexpected engine in script shebang: #!" + shebang.engine());
        }
        return shebang;
    }

    private static List<String> flagsOf(Shebang shebang) {
        List<String> flags = new ArrayList<>();
        for (String option : shebang.options()) {
            if (!option.startsWith("flags=")) {
                throw new CommandException("ERR Unknown lua shebang option: " + option);
            }
            Stream.of(option.substring("flags=".length()).split(","))
                    .filter(flag -> !flag.isEmpty())
                    .forEach(flags::add);
        }
        for (String flag : flags) {
            if (!Compiled.KNOWN_FLAGS.contains(flag)) {
                throw new CommandException("ERR Unexpected flag in script shebang: " + flag);
            }
        }
        return flags;
    }

    void flush() {
        loaded.clear();
        evaluated.clear();
        sourceBytes = 0;
        sandbox.close();
    }
}
