package dev.mortise.persistence;

import dev.mortise.aof.Manifest;
import dev.mortise.persistence.disk.DurableFiles;
import dev.mortise.persistence.disk.OpenFile;
import dev.mortise.persistence.disk.StorageException;
import java.io.IOException;
import java.nio.file.Path;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides which files hold the data, loads them, and readies the directory for writing. No file changes before all have loaded,
 * and where two could claim to be the data, the operator chooses.
 */
final class Recovery {
    private static final Logger LOG = LoggerFactory.getLogger(Recovery.class);

    private final DurableFiles files;

    private final DumpFile dump;
    private final LogDirectory directory;

    /** The log of Redis 6 and before. */
    private final Path singleFileLog;

    /** Has the size of that log while it is carried over, so that a crash then does not leave two logs to choose from. */
    private final Path importNote;

    Recovery(DurableFiles files, DumpFile dump, LogDirectory directory) {
        this.files = files;
        this.importNote = directory.path().resolve("mortise.imported");
        this.dump = dump;
        this.directory = directory;
        this.singleFileLog = directory.path().resolveSibling(Manifest.PREFIX);
    }

    /** Returns whether there is a multi-part log, or refuses a directory in which other files compete with it. */
    boolean findLog() throws IOException {
        if (!directory.readManifest()) {
            return false;
        }
        if (files.disk().isPresent(singleFileLog) && !isImported()) {
            throw new StorageException("there are two logs, " + singleFileLog + " and " + directory.path()
                    + ". Move away the one that is out of date");
        }
        dump.checkAgainstLog();
        return true;
    }

    private boolean isImported() throws IOException {
        return files.disk().isPresent(importNote)
                && files.readText(importNote).equals(Long.toString(files.disk().size(singleFileLog)));
    }

    void recover(FileLoader loader, boolean wantsLog, Log log) throws IOException {
        boolean hasLog = findLog();
        boolean hasSingleFileLog = files.disk().isPresent(singleFileLog);
        if (!wantsLog && (hasLog || hasSingleFileLog)) {
            throw new StorageException(
                    "'appendonly no' would ignore the log " + (hasLog ? directory.path() : singleFileLog)
                            + ". Start with 'appendonly yes'. To do without the log from then on, run CONFIG SET appendonly no");
        }
        if (hasLog) {
            recoverLog(loader, log);
        } else if (hasSingleFileLog) {
            recoverSingleFileLog(loader, log);
        } else {
            recoverDump(loader);
            if (wantsLog) {
                startLog(log);
            }
        }
    }

    private void recoverDump(FileLoader loader) throws IOException {
        if (dump.exists()) {
            loader.loadDump(dump.path(), false);
            LOG.info("Loaded {}", dump.path());
        }
        dump.accept();
    }

    private void recoverLog(FileLoader loader, Log log) throws IOException {
        FileLoader.Tail tail = loader.loadLog(directory);
        if (tail != null) {
            setAside(tail);
        }
        LOG.info("Loaded the log in {}", directory.path());
        dump.setAsideIfStranger();
        dump.accept();
        log.resume();
        finishImport();
    }

    private void recoverSingleFileLog(FileLoader loader, Log log) throws IOException {
        FileLoader.Tail tail = loader.loadSingleFileLog(singleFileLog);
        if (tail != null) {
            LOG.warn("{} ends in an unfinished write at offset {}, which is not loaded", singleFileLog, tail.offset());
        }
        dump.setAsideIfStranger();
        dump.accept();
        files.createDirectory(directory.path());
        files.write(importNote, DurableFiles.text(Long.toString(files.disk().size(singleFileLog))));
        startLog(log);
        finishImport();
    }

    private void finishImport() throws IOException {
        if (files.disk().isPresent(singleFileLog)) {
            Path aside = files.setAside(singleFileLog, "kept");
            LOG.info("The log goes on in {}. The old one is kept as {}", directory.path(), aside);
        }
        files.delete(importNote);
    }

    private static void startLog(Log log) throws IOException {
        log.rewrite(new Progress("Starting the log"));
    }

    private void setAside(FileLoader.Tail tail) throws IOException {
        Path aside = files.freeName(tail.file(), "torn");
        try (OpenFile file = files.disk().openToWrite(tail.file())) {
            files.write(aside, file.inputFrom(tail.offset())::transferTo);
            file.truncate(tail.offset());
            file.sync();
        }
        LOG.warn(
                "{} ended in an unfinished write at offset {}. Those bytes are moved to {}",
                tail.file(),
                tail.offset(),
                aside.getFileName());
    }
}
