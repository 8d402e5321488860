package dev.mortise.persistence;

import dev.mortise.aof.Manifest;
import dev.mortise.engine.Engine;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides which files hold the data, loads them, and readies the directory for writing. No file changes before all have
 * loaded, and where two could claim to be the data, the operator chooses.
 */
final class Recovery {
    private static final Logger LOG = LoggerFactory.getLogger(Recovery.class);

    private final FileLoader loader;
    private final DumpFile dump;
    private final LogDirectory log;
    /** The log of Redis 6 and before. */
    private final Path singleFileLog;

    Recovery(Engine engine, DumpFile dump, LogDirectory log) {
        this.loader = new FileLoader(engine);
        this.dump = dump;
        this.log = log;
        this.singleFileLog = log.path().resolveSibling(Manifest.PREFIX);
    }

    void recoverWithoutLog() throws IOException {
        if (log.readManifest() || DurableFiles.isPresent(singleFileLog)) {
            Path found = DurableFiles.isPresent(singleFileLog) ? singleFileLog : log.path();
            throw new StorageException(
                    "'appendonly no' would ignore the log " + found + ". Start with 'appendonly yes'."
                            + " To do without the log from then on, run SAVE, stop the server, and move "
                            + LogDirectory.NAME + " away");
        }
        loadDump();
        dump.accept();
    }

    /** Returns the file that the log goes on in. {@code firstBase} writes the base of a new log from what was loaded. */
    LogFile recoverWithLog(FileWork firstBase) throws IOException {
        boolean hasLog = log.readManifest();
        boolean hasSingleFileLog = DurableFiles.isPresent(singleFileLog);
        if (hasLog && hasSingleFileLog) {
            throw new StorageException("there are two logs, " + singleFileLog + " and " + log.path()
                    + ". Move away the one that is out of date");
        }
        if (hasLog) {
            dump.checkAgainstLog();
            loadLog();
        } else if (hasSingleFileLog) {
            loadSingleFileLog();
        } else {
            loadDump();
        }
        if (hasLog || hasSingleFileLog) {
            dump.setAsideIfStranger();
        }
        if (!hasLog) {
            log.beginCreation();
        }
        dump.accept();
        if (!hasLog) {
            firstBase.run();
        }
        if (hasSingleFileLog) {
            LOG.info(
                    "The log goes on in {}. The old one is kept as {}",
                    log.path(),
                    DurableFiles.setAside(singleFileLog, "kept"));
        }
        return log.openLastIncrement();
    }

    private void loadDump() throws IOException {
        if (dump.exists()) {
            loader.loadDump(dump.path());
            LOG.info("Loaded {}", dump.path());
        }
    }

    private void loadSingleFileLog() throws IOException {
        long whole = loader.loadLogPart(singleFileLog);
        if (whole < Files.size(singleFileLog)) {
            LOG.warn("{} ends in an unfinished write at offset {}, which is not loaded", singleFileLog, whole);
        }
    }

    private void loadLog() throws IOException {
        Path torn = null;
        long tornAt = 0;
        Manifest manifest = log.manifest();
        for (Manifest.Part part : manifest.parts()) {
            Path file = log.pathOf(part);
            if (!DurableFiles.isPresent(file)) {
                throw new StorageException(file + " is listed in " + Manifest.FILE_NAME + ", but is missing");
            }
            long size = Files.size(file);
            if (part.size() == Manifest.Part.ANY_SIZE
                    ? size == 0 && part.fileName().endsWith(".rdb")
                    : size != part.size()) {
                throw new StorageException(
                        file + " has " + size + " bytes, which is not what was written, so it is damaged");
            }
            // A crash can tear only the file that was written last, and a base is complete before it is listed.
            if (torn != null && (size > 0 || isBase(torn))) {
                throw new StorageException("cannot load " + torn + " at offset " + tornAt
                        + ": the file is cut short, and is not the end of the log");
            }
            long whole = loader.loadLogPart(file);
            if (whole < size) {
                torn = file;
                tornAt = whole;
            }
        }
        if (torn != null) {
            setTailAside(torn, tornAt);
        }
        LOG.info("Loaded the log in {}", log.path());
    }

    private boolean isBase(Path file) {
        Manifest.Part base = log.manifest().base();
        return base != null && log.pathOf(base).equals(file);
    }

    private static void setTailAside(Path path, long offset) throws IOException {
        Path aside = DurableFiles.freeName(path, "torn");
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw");
                InputStream in = new FileInputStream(file.getFD())) {
            file.seek(offset);
            DurableFiles.write(aside, in::transferTo);
            file.setLength(offset);
            file.getFD().sync();
        }
        LOG.warn(
                "{} ended in an unfinished write at offset {}. Those bytes are moved to {}",
                path,
                offset,
                aside.getFileName());
    }
}
