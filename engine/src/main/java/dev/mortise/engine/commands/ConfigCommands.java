package dev.mortise.engine.commands;

import static dev.mortise.api.CommandFlag.ADMIN;
import static dev.mortise.api.CommandFlag.LOADING;
import static dev.mortise.engine.EngineCall.handler;
import static java.util.Objects.requireNonNull;

import dev.mortise.api.Arguments;
import dev.mortise.api.BulkLimit;
import dev.mortise.api.Bytes;
import dev.mortise.api.CommandException;
import dev.mortise.api.Glob;
import dev.mortise.api.Registry;
import dev.mortise.engine.EngineCall;
import dev.mortise.engine.catalog.Settings;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** {@code CONFIG}: the settings of Mortise and of its modules. */
final class ConfigCommands {
    private ConfigCommands() {}

    static void register(Registry registry) {
        registry.setting(BulkLimit.SETTING);
        registry.command("CONFIG GET")
                .strings("parameter")
                .flags(ADMIN, LOADING)
                .summary("Returns the settings that match any pattern.")
                .run(handler(ConfigCommands::get));
        registry.command("CONFIG SET")
                .syntax("<parameter value>...")
                .flags(ADMIN)
                .summary("Changes settings, all or none.")
                .run(handler(ConfigCommands::set));
        registry.command("CONFIG RESETSTAT")
                .flags(ADMIN)
                .summary("Clears the counters of INFO.")
                .run(handler(ConfigCommands::resetStatistics));
    }

    private static void get(EngineCall call) {
        Map<String, Settings.Value<?>> settings =
                call.engine().catalog().settings().byName();
        Map<String, String> spellings = new LinkedHashMap<>();
        while (call.args().hasNext()) {
            String word = call.args().nextString();
            Bytes pattern = Bytes.of(word.toLowerCase(Locale.ROOT));
            for (String name : settings.keySet()) {
                if (Glob.matches(pattern, Bytes.of(name))) {
                    // Redis answers an exact name in the client's own spelling.
                    spellings.putIfAbsent(name, word.equalsIgnoreCase(name) ? word : name);
                }
            }
        }
        call.reply().map(spellings.size());
        spellings.forEach((name, spelling) -> Replies.field(
                call.reply(), spelling, requireNonNull(settings.get(name)).print()));
    }

    private static void set(EngineCall call) {
        Arguments args = call.args();
        if (args.remaining() % 2 != 0) {
            throw CommandException.syntax();
        }
        // By name, since Redis lets a setting come again under an alias. The last one wins.
        Map<String, Runnable> changes = new LinkedHashMap<>();
        while (args.hasNext()) {
            String name = args.nextString();
            Settings.Value<?> value = call.engine().catalog().settings().named(name);
            if (value == null) {
                throw new CommandException("ERR Unknown option or number of arguments for CONFIG SET - '" + name + "'");
            }
            if (!value.setting().mutable()) {
                throw refused(name, "can't set immutable config");
            }
            String lowerCaseName = name.toLowerCase(Locale.ROOT);
            if (changes.containsKey(lowerCaseName)) {
                throw refused(name, "duplicate parameter");
            }
            try {
                changes.put(lowerCaseName, value.prepare(args.nextString()));
            } catch (IllegalArgumentException e) {
                throw refused(lowerCaseName, e.getMessage());
            }
        }
        changes.values().forEach(Runnable::run);
        call.engine().journal().settingsChanged();
        for (String name : changes.keySet()) {
            String reason = requireNonNull(call.engine().catalog().settings().named(name))
                    .setting()
                    .whyWithoutEffect();
            if (reason != null) {
                LoggerFactory.getLogger(ConfigCommands.class).warn("The setting '{}' has no effect: {}", name, reason);
            }
        }
        call.reply().ok();
    }

    private static void resetStatistics(EngineCall call) {
        call.engine().statistics().reset();
        call.reply().ok();
    }

    private static CommandException refused(String name, @Nullable String reason) {
        return new CommandException("ERR CONFIG SET failed (possibly related to argument '" + name + "') - " + reason);
    }
}
