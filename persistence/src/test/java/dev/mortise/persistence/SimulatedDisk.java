package dev.mortise.persistence;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.mortise.persistence.disk.Disk;
import dev.mortise.persistence.disk.OpenFile;
import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Files in memory, on a disk that can fail any step, and that can show what a crash or a power cut would leave.
 *
 * <p>A step is anything that changes the disk, and has a name such as {@code "write dump.rdb.draft"}.
 */
final class SimulatedDisk implements Disk {
    private static final int SECTOR_SIZE = 512;

    private sealed interface Node {}

    /** What the file has held since its last sync. No array ever changes. */
    private static final class File implements Node {
        final List<byte[]> versions = new ArrayList<>(List.of(new byte[0]));

        /** As on Linux, the bytes of a failed sync are never written, though later syncs succeed. */
        boolean syncHasFailed;

        byte[] bytes() {
            return versions.getLast();
        }
    }

    private static final class Directory implements Node {
        final Map<String, Node> synced = new TreeMap<>();
        final List<Change> changes = new ArrayList<>();

        Map<String, Node> entries(Predicate<Change> happens) {
            Map<String, Node> entries = new TreeMap<>(synced);
            for (Change change : changes) {
                if (happens.test(change)) {
                    entries.remove(change.from);
                    entries.compute(change.to, (name, old) -> change.node);
                }
            }
            return entries;
        }

        Map<String, Node> entries() {
            return entries(change -> true);
        }
    }

    /** A creation has an empty {@code from}, and a deletion no node. */
    private record Change(String from, String to, Node node) {}

    private final Directory root;
    private Predicate<String> fails = step -> false;

    SimulatedDisk() {
        this(new Directory());
    }

    private SimulatedDisk(Directory root) {
        this.root = root;
    }

    /** The test is asked before each step, while no other can run. A write that fails leaves its first sectors. */
    synchronized void failWhen(Predicate<String> test) {
        fails = test;
    }

    /** What a new process would find. */
    synchronized SimulatedDisk afterCrash() {
        return new SimulatedDisk((Directory) copy(root, change -> true, versions -> versions.getLast()));
    }

    /** Keeps some of the unsynced changes to each directory, and for each sector of a file any version since its sync. */
    synchronized SimulatedDisk afterPowerCut(Random random) {
        double luck = random.nextInt(5) / 4.0;
        return new SimulatedDisk((Directory) copy(root, change -> random.nextDouble() < luck, versions -> {
            Supplier<byte[]> any = () ->
                    versions.get(random.nextDouble() < luck ? versions.size() - 1 : random.nextInt(versions.size()));
            byte[] mixed = new byte[any.get().length];
            for (int at = 0; at < mixed.length; at += SECTOR_SIZE) {
                System.arraycopy(
                        Arrays.copyOf(any.get(), mixed.length),
                        at,
                        mixed,
                        at,
                        Math.min(SECTOR_SIZE, mixed.length - at));
            }
            return mixed;
        }));
    }

    private static Node copy(Node node, Predicate<Change> happens, Function<List<byte[]>, byte[]> content) {
        if (node instanceof File file) {
            File copy = new File();
            copy.versions.set(0, content.apply(file.versions));
            return copy;
        }
        Directory copy = new Directory();
        ((Directory) node)
                .entries(happens)
                .forEach((name, child) -> copy.synced.put(name, copy(child, happens, content)));
        return copy;
    }

    private void step(String action, Path path) throws IOException {
        if (fails.test(action + " " + path.getFileName())) {
            throw new IOException(action.startsWith("sync") ? "Input/output error" : "No space left on device");
        }
    }

    private Node find(Path path) {
        if (path.getParent() == null) {
            return root;
        }
        return find(path.getParent()) instanceof Directory parent
                ? parent.entries().get(name(path))
                : null;
    }

    private <T extends Node> T get(Path path, Class<T> kind) throws IOException {
        if (!kind.isInstance(find(path))) {
            throw new NoSuchFileException(path.toString());
        }
        return kind.cast(find(path));
    }

    private void change(String action, Path path, String from, Node node) throws IOException {
        step(action, path);
        get(path.getParent(), Directory.class).changes.add(new Change(from, name(path), node));
    }

    private static String name(Path path) {
        return path.getFileName().toString();
    }

    @Override
    public synchronized OpenFile openToRead(Path path) throws IOException {
        return new Open(path, get(path, File.class));
    }

    @Override
    public synchronized OpenFile openToWrite(Path path) throws IOException {
        if (!isPresent(path)) {
            change("create", path, "", new File());
        }
        return openToRead(path);
    }

    @Override
    public synchronized boolean isPresent(Path path) {
        return find(path) != null;
    }

    @Override
    public synchronized boolean isDirectory(Path path) {
        return find(path) instanceof Directory;
    }

    @Override
    public synchronized List<String> list(Path directory) throws IOException {
        return List.copyOf(get(directory, Directory.class).entries().keySet());
    }

    @Override
    public synchronized void createDirectory(Path directory) throws IOException {
        change("create", directory, "", new Directory());
    }

    @Override
    public synchronized void move(Path source, Path target) throws IOException {
        assertEquals(source.getParent(), target.getParent());
        change("move", target, name(source), get(source, File.class));
    }

    @Override
    public synchronized boolean delete(Path path) throws IOException {
        boolean present = isPresent(path);
        if (present) {
            change("delete", path, "", null);
        }
        return present;
    }

    @Override
    public synchronized void syncDirectory(Path path) throws IOException {
        step("sync", path);
        Directory directory = get(path, Directory.class);
        Map<String, Node> entries = directory.entries();
        directory.changes.clear();
        directory.synced.clear();
        directory.synced.putAll(entries);
    }

    @Override
    public Closeable lock(Path directory) {
        return () -> {};
    }

    private final class Open implements OpenFile {
        private final Path path;
        private final File file;

        Open(Path path, File file) {
            this.path = path;
            this.file = file;
        }

        private byte[] bytes() {
            synchronized (SimulatedDisk.this) {
                return file.bytes();
            }
        }

        @Override
        public long size() {
            return bytes().length;
        }

        @Override
        public int read(long position, byte[] target, int offset, int length) {
            byte[] bytes = bytes();
            return new ByteArrayInputStream(bytes, (int) position, bytes.length).read(target, offset, length);
        }

        @Override
        public void write(long position, byte[] source, int offset, int length) throws IOException {
            synchronized (SimulatedDisk.this) {
                long halfway = (position + length / 2) / SECTOR_SIZE * SECTOR_SIZE;
                put(position, source, offset, (int) Math.max(0, halfway - position));
                step("write", path);
                put(position, source, offset, length);
            }
        }

        private void put(long position, byte[] source, int offset, int length) {
            byte[] next = Arrays.copyOf(file.bytes(), (int) Math.max(size(), position + length));
            System.arraycopy(source, offset, next, (int) position, length);
            file.versions.add(next);
        }

        @Override
        public void truncate(long size) throws IOException {
            synchronized (SimulatedDisk.this) {
                step("truncate", path);
                file.versions.add(Arrays.copyOf(file.bytes(), (int) size));
            }
        }

        @Override
        public void sync() throws IOException {
            synchronized (SimulatedDisk.this) {
                boolean failedBefore = file.syncHasFailed;
                file.syncHasFailed = true;
                step("sync", path);
                file.syncHasFailed = failedBefore;
                if (!failedBefore) {
                    file.versions.subList(0, file.versions.size() - 1).clear();
                }
            }
        }

        @Override
        public void close() {}
    }
}
