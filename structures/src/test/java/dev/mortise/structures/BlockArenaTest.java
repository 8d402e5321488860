package dev.mortise.structures;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BlockArenaTest {
    private final Random random = new Random(1);
    private final BlockArena arena = new BlockArena();
    private final List<Block> live = new ArrayList<>();

    private record Block(long address, int size, byte filler) {}

    @Test
    void blockIsLargeEnoughAndWastesLittle() {
        for (int size = 1; size < 20_000; size++) {
            int block = BlockArena.blockSize(size);
            assertTrue(block >= size && block - size <= Math.max(7, size / 8), size + " gets " + block);
            assertEquals(block, BlockArena.blockSize(block));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {16, 300, 40_000})
    void blocksKeepTheirContentWhileOthersComeAndGo(int maxSize) {
        for (int round = 0; round < 8; round++) {
            random.ints(Math.min(20_000, 20_000_000 / maxSize), 1, maxSize).forEach(this::allocate);
            keepOnly(random.nextInt(live.size()));
            assertEquals(
                    live.stream()
                            .mapToLong(block -> BlockArena.blockSize(block.size))
                            .sum(),
                    arena.used());
            assertTrue(arena.capacity() >= arena.used());
        }
        keepOnly(0);
        assertEquals(0, arena.used());
    }

    @Test
    void freedBlocksAreUsedBeforeNewPages() {
        allocateMany(10_000);
        keepOnly(5000);
        long capacity = arena.capacity();
        allocateMany(4000);
        assertEquals(capacity, arena.capacity());
    }

    @Test
    void emptyPagesAreDroppedButForOne() {
        allocateMany(50_000);
        keepOnly(0);
        assertTrue(arena.capacity() > 0 && arena.capacity() <= 128 * 1024, () -> arena.capacity() + " bytes");
    }

    @Test
    void largeBlockTakesItsPageWithIt() {
        allocate(1_000_000);
        assertTrue(arena.capacity() >= 1_000_000);
        keepOnly(0);
        assertEquals(0, arena.capacity());
    }

    @Test
    void walkFindsExactlyTheLiveBlocksAndMayFreeThem() {
        allocateMany(5000);
        allocate(300_000);
        int[] zones = live.stream()
                .mapToInt(block -> BlockArena.zone(block.address))
                .distinct()
                .toArray();
        keepOnly(3000);
        Set<Long> unvisited = live.stream().map(Block::address).collect(Collectors.toCollection(HashSet::new));
        for (int zone : zones) {
            arena.forEachBlock(zone, address -> {
                assertTrue(unvisited.remove(address));
                arena.free(address);
            });
        }
        assertEquals(Set.of(), unvisited);
        assertEquals(0, arena.used());
    }

    @Test
    void aWalkInStepsAndTheZonesEachFindEveryBlockOfFullPagesOnce() {
        random.ints(150_000, 193, 209).forEach(this::allocate);
        keepOnly(100_000);
        List<Long> expected = live.stream().map(Block::address).sorted().toList();
        List<Long> walked = new ArrayList<>();
        long cursor = 0;
        do {
            cursor = arena.walk(cursor, 1 + random.nextInt(3000), walked::add);
        } while (cursor != 0);
        assertEquals(expected, walked);
        walked.clear();
        expected.stream().map(BlockArena::zone).distinct().forEach(zone -> arena.forEachBlock(zone, walked::add));
        assertEquals(expected, walked);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 40, 5000})
    void compactionLeavesLittleMoreThanTheLiveBlocks(int kept) {
        random.ints(14_000, 961, 1100).forEach(this::allocate);
        IntStream.range(0, 13_000).forEach(i -> allocate(1000));
        keepOnly(kept);
        Map<Long, Block> byAddress = live.stream().collect(Collectors.toMap(Block::address, block -> block));
        int steps = 0;
        while (arena.compact(100, (from, to) -> {
            Block old = byAddress.remove(from);
            byAddress.put(to, new Block(to, old.size, old.filler));
        })) {
            assertTrue(++steps < 1000);
        }
        assertTrue(
                arena.capacity() <= 2 * arena.used() + 64 * 1024,
                () -> arena.capacity() + " bytes for " + arena.used());
        live.clear();
        live.addAll(byAddress.values());
        keepOnly(0);
    }

    @Test
    void touchStaysInsideThePage() {
        allocateMany(1000);
        assertDoesNotThrow(() -> live.forEach(block -> arena.touchAll(new long[] {block.address}, 1)));
        assertEquals(0, arena.touchAll(new long[] {HashIndex.NONE}, 1));
    }

    private void allocateMany(int count) {
        IntStream.range(0, count).forEach(i -> allocate(24));
    }

    private void allocate(int size) {
        byte filler = (byte) random.nextInt(1, 256);
        long address = arena.allocate(size);
        assertTrue(address > 0 && address < 1L << HashIndex.VALUE_BITS);
        Arrays.fill(arena.array(address), BlockArena.offset(address), BlockArena.offset(address) + size, filler);
        live.add(new Block(address, size, filler));
    }

    /** Frees blocks at random, and checks that each still holds what was written. */
    private void keepOnly(int count) {
        Collections.shuffle(live, random);
        while (live.size() > count) {
            Block block = live.remove(live.size() - 1);
            int offset = BlockArena.offset(block.address);
            byte[] written = new byte[block.size];
            Arrays.fill(written, block.filler);
            assertArrayEquals(written, Arrays.copyOfRange(arena.array(block.address), offset, offset + block.size));
            arena.free(block.address);
        }
    }
}
