package dev.mortise.server.config;

import dev.mortise.StartupException;
import dev.mortise.api.Bytes;
import dev.mortise.api.Call;
import dev.mortise.api.CommandException;
import dev.mortise.api.CommandFlag;
import dev.mortise.api.Registry;
import dev.mortise.api.Setting;
import dev.mortise.engine.access.Acl;
import dev.mortise.engine.access.User;
import dev.mortise.persistence.disk.IoErrors;
import dev.mortise.resp.Words;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The users that the configuration names, in {@code user} lines or in the {@code aclfile}. */
public final class UserFiles {
    private final Acl acl;
    private final Supplier<String> file;

    public UserFiles(Acl acl, Registry registry) {
        this.acl = acl;
        file = registry.setting(PathSetting.named("aclfile"));
        registry.command("ACL LOAD")
                .flags(CommandFlag.ADMIN)
                .summary("Replaces the users by those of the aclfile, all or none.")
                .run(this::reload);
        registry.command("ACL SAVE")
                .flags(CommandFlag.ADMIN)
                .summary("Writes the users to the aclfile.")
                .run(this::save);
    }

    private boolean hasFile() {
        return !file.get().isEmpty();
    }

    /** Call it once the modules are installed, as rules may name their commands. */
    public void load(Configuration configuration) {
        List<Directive> lines = configuration.take(List.of("user"));
        if (hasFile() && !lines.isEmpty()) {
            throw lines.getFirst().refused("users must be either here or in the 'aclfile'");
        }
        acl.replaceAll((hasFile() ? readFile() : parse(lines)).values());
        if (acl.overridesRequiredPassword(acl.defaultUser())) {
            throw new StartupException("'requirepass' would have no effect, as the line 'user default'"
                    + (hasFile() ? " of the 'aclfile'" : "")
                    + " has another password or none. Change or remove one of them");
        }
    }

    /**
     * Whether the users of the next start take the place of a setting. An {@code aclfile} may lag behind the running ones.
     *
     * @throws StartupException if its default user agrees with neither the setting nor the running one
     */
    boolean supersede(Setting<?> setting) {
        if (!setting.name().equals(Acl.PASSWORD.name())) {
            return false;
        }
        User next = hasFile() ? readFile().get(User.DEFAULT_NAME) : acl.defaultUser();
        if (next == null || !acl.overridesRequiredPassword(next)) {
            return false;
        }
        if (!next.toString().equals(acl.defaultUser().toString())) {
            throw new StartupException(
                    "the default user in the 'aclfile' would override 'requirepass'. Run ACL SAVE first");
        }
        return true;
    }

    private Map<String, User> readFile() {
        return parse(DirectiveParser.parseFile(path()));
    }

    private Map<String, User> parse(List<Directive> lines) {
        Map<String, User> users = new HashMap<>();
        for (Directive line : lines) {
            if (!line.name().equals("user") || line.words().isEmpty()) {
                throw new StartupException("expected 'user NAME RULE...' " + line.origin());
            }
            String name = line.words().getFirst();
            try {
                line.words().forEach(Acl::checkIsText);
                if (users.put(
                                name,
                                acl.derive(
                                        null,
                                        name,
                                        line.words().stream()
                                                .skip(1)
                                                .map(Bytes::of)
                                                .toList()))
                        != null) {
                    throw line.refused("the user " + Bytes.of(name).quoted() + " appears twice");
                }
            } catch (IllegalArgumentException e) {
                throw line.refused(
                        (e instanceof User.BadRule bad ? "rule " + (bad.index() + 1) + ": " : "") + e.getMessage());
            }
        }
        return users;
    }

    private Path path() {
        if (!hasFile()) {
            throw new CommandException(
                    "ERR This Redis instance is not configured to use an ACL file. CONFIG REWRITE stores the users in the config file.");
        }
        return Path.of(file.get());
    }

    private void reload(Call call) {
        try {
            acl.replaceAll(readFile().values());
        } catch (StartupException e) {
            throw new CommandException("ERR " + e.getMessage() + ". No user has changed");
        }
        call.reply().ok();
    }

    private void save(Call call) {
        try {
            TextFiles.replace(path(), linesOf(acl.users()));
        } catch (IOException e) {
            throw new CommandException("ERR cannot write the ACL file: " + IoErrors.describe(e));
        }
        call.reply().ok();
    }

    /** A line for a default user without rules of its own would only override a later {@code requirepass}. */
    List<String> configLines() {
        return hasFile()
                ? List.of()
                : linesOf(acl.users().stream()
                        .filter(user -> !acl.isImplied(user))
                        .toList());
    }

    /** Throws if one would stop the next start, as a rule on a command of an unloaded module does. */
    private List<String> linesOf(Collection<User> users) {
        for (User user : users) {
            try {
                acl.derive(
                        null,
                        user.name(),
                        Stream.of(user.toString().split(" "))
                                .skip(2)
                                .map(Bytes::of)
                                .toList());
            } catch (User.BadRule e) {
                throw new CommandException("ERR the rules of the user '" + user.name() + "' would not load again: "
                        + e.getMessage() + ". Reset that user first");
            }
        }
        return users.stream()
                .map(user ->
                        Stream.of(user.toString().split(" ")).map(Words::quote).collect(Collectors.joining(" ")))
                .toList();
    }
}
