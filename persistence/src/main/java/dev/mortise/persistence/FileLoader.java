package dev.mortise.persistence;

import dev.mortise.aof.AofReader;
import dev.mortise.api.MalformedDataException;
import dev.mortise.engine.Engine;
import dev.mortise.engine.Loader;
import dev.mortise.rdb.RdbReader;
import dev.mortise.rdb.ValueCodec;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;

/** Loads dumps and the files of a log into an engine. It changes no file. */
final class FileLoader {
    private static final int TAIL_BLOCK_SIZE = 64 * 1024;

    private final Loader loader;
    private final ValueCodec codec;

    FileLoader(Engine engine) {
        loader = new Loader(engine);
        codec = new ValueCodec(engine.catalog().types().all());
    }

    void loadDump(Path file) throws IOException {
        try (InputStream in = new FileInputStream(file.toFile())) {
            RdbReader.read(in, Files.size(file), codec, key -> loader.add(key, false));
        } catch (MalformedDataException e) {
            throw refused(file, e);
        }
    }

    /**
     * Loads a snapshot, commands, or a snapshot followed by commands.
     *
     * @return the offset up to which the file is whole
     */
    long loadLogPart(Path path) throws IOException {
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "r");
                InputStream in = new FileInputStream(file.getFD())) {
            long start = 0;
            if (RdbReader.canStartWith(file.read())) {
                file.seek(0);
                start = RdbReader.read(in, file.length(), codec, key -> loader.add(key, true));
            }
            long end = endBeforeZeros(file, start);
            file.seek(start);
            loader.startFile();
            return AofReader.read(in, start, end, loader::replay);
        } catch (MalformedDataException e) {
            throw refused(path, e);
        }
    }

    /** After a power cut a file can be longer than what reached the disk, with zeros for the rest. */
    private static long endBeforeZeros(RandomAccessFile file, long start) throws IOException {
        byte[] block = new byte[TAIL_BLOCK_SIZE];
        for (long end = file.length(); end > start; end -= block.length) {
            int length = (int) Math.min(block.length, end - start);
            file.seek(end - length);
            file.readFully(block, 0, length);
            for (int i = length - 1; i >= 0; i--) {
                if (block[i] != 0) {
                    return end - length + i + 1;
                }
            }
        }
        return start;
    }

    private static StorageException refused(Path file, MalformedDataException cause) {
        return new StorageException("cannot load " + file + " " + cause.getMessage(), cause);
    }
}
