package dev.mortise.server.tools;

import dev.mortise.engine.Engine;
import dev.mortise.persistence.SavedData;
import dev.mortise.persistence.disk.StorageException;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code mortise check}. */
@Command(
        name = "mortise check",
        description = "Loads dumps and logs as the server would, and names the file, offset and key of any damage.",
        footer = "The exit status is 0 if all is intact or has been repaired.")
final class Check extends Tool {
    @Option(
            names = "--repair",
            description = "Replaces what is damaged by the data before the damage. The original is kept.")
    boolean repair;

    @Override
    int run(List<SavedData> found) throws IOException {
        int status = 0;
        for (SavedData data : found) {
            Engine engine = newEngine();
            try (Closeable lock = repair ? data.lock() : null) {
                status |= check(data, engine);
            } catch (StorageException e) {
                status |= fail(String.valueOf(e.getMessage()));
            } finally {
                engine.close();
            }
        }
        if (disk.isDirectory(path)) {
            SavedData.checkAgreement(disk, path);
        }
        return status;
    }

    private int check(SavedData data, Engine engine) throws IOException {
        SavedData.Damage damage = data.loadInto(engine);
        String keys = count(engine.keyspace().keyCount(), "key");
        if (damage == null) {
            out.println(data.path() + " is intact, with " + keys);
            return 0;
        }
        tell(damage.description());
        if (damage.unfinishedWrite()) {
            tell("that needs no repair: a server sets the write aside, and starts with " + keys);
            return repair ? 0 : FAILED;
        }
        if (engine.keyspace().keyCount() == 0) {
            return fail("no key can be recovered from " + data.path() + ", which is left as it is");
        }
        if (!repair) {
            return fail("--repair would keep " + keys);
        }
        Path original = data.replaceBy(engine);
        out.println(data.path() + " now holds the " + keys + " from before that point. The original is kept as "
                + original);
        return 0;
    }
}
