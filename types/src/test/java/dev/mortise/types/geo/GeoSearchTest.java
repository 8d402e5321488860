package dev.mortise.types.geo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.mortise.api.Bytes;
import dev.mortise.structures.PackedScores;
import dev.mortise.structures.ScoreCursor;
import dev.mortise.structures.ScoreTree;
import dev.mortise.structures.ScoredMembers;
import dev.mortise.types.geo.GeoSearch.Hit;
import dev.mortise.types.geo.GeoSearch.Order;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Searches of every shape, order and count find what {@link BruteForce} finds. */
class GeoSearchTest {
    private static final long ALL = Long.MAX_VALUE;
    private static final double HALF_WAY_ROUND_METERS = 20_020_000;

    private final RandomGenerator random = new SplittableRandom(1);
    private ScoredMembers members = new ScoreTree();

    @ParameterizedTest
    @EnumSource
    void packedSetEqualsBruteForce(Scatter scatter) {
        members = PackedScores.empty();
        add(128, () -> scatter.next(random));

        assertRandomSearchesAreExact(150, () -> scatter.next(random));
    }

    @ParameterizedTest
    @EnumSource
    void treeEqualsBruteForce(Scatter scatter) {
        add(2000, () -> scatter.next(random));

        assertRandomSearchesAreExact(100, () -> scatter.next(random));
    }

    @Test
    void citiesEqualBruteForce() throws IOException {
        String file = System.getenv("MORTISE_CITIES");
        assumeTrue(file != null, "MORTISE_CITIES names no gzipped CSV file of name,longitude,latitude,id");
        List<Point> cities = new ArrayList<>();
        try (InputStream in = new GZIPInputStream(Files.newInputStream(Path.of(file)))) {
            new String(in.readAllBytes(), UTF_8).lines().skip(1).forEach(line -> {
                String[] fields = line.split(",", -1); // A name may hold commas, so count from the end.
                cities.add(new Point(
                        Double.parseDouble(fields[fields.length - 3]), Double.parseDouble(fields[fields.length - 2])));
            });
        }
        add(cities.size(), cities.iterator()::next);

        assertRandomSearchesAreExact(100, () -> cities.get(random.nextInt(cities.size())));
    }

    @ParameterizedTest
    @EnumSource
    void memberExactlyAtTheRadiusIsFound(Scatter scatter) {
        add(500, () -> scatter.next(random));
        for (int i = 0; i < 200; i++) {
            ScoreCursor entry = members.at(random.nextInt(members.size()));
            Point position = Geohash.point(entry.score());
            Point center = i % 4 == 0 ? position : scatter.next(random);

            assertTrue(
                    names(search(new Area.Circle(center, center.metersTo(position)), Order.NONE, ALL))
                            .contains(entry.member()),
                    () -> position + " from " + center);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "179.999, 0, -179.999, 0, 223",
        "-180, -40, 180, -40, 1",
        "0, 85, 180, 85, 1113000",
        "-100, -85.05112878, 80, -85.05112878, 1101000",
        "10, 80, 55, 82, 800000"
    })
    void neighbourAcrossTheDateLineOrFarNorthIsFound(
            double longitude, double latitude, double itsLongitude, double itsLatitude, double radius) {
        add(1, () -> new Point(itsLongitude, itsLatitude));
        add(1000, () -> new Point(random.nextDouble(-170, 170), random.nextDouble(-60, 60)));

        assertEquals(
                Set.of(Bytes.of(0)),
                names(search(new Area.Circle(new Point(longitude, latitude), radius), Order.ASC, 5)));
    }

    /** Scores there exceed 2^53, so a double cannot tell two neighbouring rows apart. */
    @Test
    void crowdOnTheEastEdgeIsFound() {
        add(100, () -> new Point(180, 0));
        Point position = Geohash.point(members.at(0).score());

        assertEquals(100, search(new Area.Circle(position, 0), Order.NONE, ALL).size());
    }

    @Test
    void costOfTheNearestTenBarelyDependsOnTheRadius() {
        Supplier<Point> inTheCity = () -> new Point(random.nextDouble(13, 13.74), random.nextDouble(52.3, 52.75));
        add(100_000, inTheCity);
        List<Point> riders = Stream.generate(inTheCity).limit(100).toList();

        long withinAKilometre = meanCostOfTheNearestTen(riders, 1000);
        for (double radius : new double[] {1000, 5000, 50_000, HALF_WAY_ROUND_METERS}) {
            long cost = meanCostOfTheNearestTen(riders, radius);
            assertTrue(cost <= Math.min(200, 2 * withinAKilometre), cost + " members measured within " + radius + " m");
        }
    }

    private long meanCostOfTheNearestTen(List<Point> riders, double radius) {
        long measured = 0;
        for (Point rider : riders) {
            GeoSearch search = new GeoSearch(members, new Area.Circle(rider, radius), Order.ASC, 10);
            assertEquals(10, search.run().size());
            measured += search.measured();
        }
        return measured / riders.size();
    }

    private void add(int count, Supplier<Point> positions) {
        for (int i = 0; i < count; i++) {
            members.put(Bytes.of(members.size()), Geohash.score(positions.get()));
        }
    }

    private void assertRandomSearchesAreExact(int rounds, Supplier<Point> centers) {
        BruteForce bruteForce = new BruteForce(members);
        int[] withHits = new int[3];
        for (int round = 0; round < rounds; round++) {
            Point center = centers.get();
            double width = Scatter.anyScale(random, 0.1, 4 * HALF_WAY_ROUND_METERS);
            double height = width * Scatter.anyScale(random, 0.01, 100);
            List<Point> vertices = verticesAround(center);

            withHits[0] += assertExact(new Area.Circle(center, width), bruteForce.circle(center, width));
            withHits[1] += assertExact(new Area.Box(center, width, height), bruteForce.box(center, width, height));
            withHits[2] += assertExact(new Area.Polygon(vertices), bruteForce.polygon(vertices));
        }
        assertTrue(
                Arrays.stream(withHits).allMatch(count -> count > rounds / 10),
                "most searches of a shape found nothing");
    }

    /** In no order, so the polygon may be concave or cross itself. */
    private List<Point> verticesAround(Point center) {
        double degrees = Scatter.anyScale(random, 1e-4, 200);
        return Stream.generate(() -> Scatter.onMap(
                        center.longitude() + random.nextDouble(-degrees, degrees),
                        center.latitude() + random.nextDouble(-degrees, degrees)))
                .limit(random.nextInt(3, 12))
                .toList();
    }

    /** Returns 1 if the area has members, and 0 if not. */
    private int assertExact(Area area, Map<Bytes, Double> inside) {
        double[] ascending =
                inside.values().stream().mapToDouble(meters -> meters).sorted().toArray();
        for (Order order : Order.values()) { // NONE with a count is ANY.
            for (long count : new long[] {1, random.nextInt(2, 100), ALL}) {
                Supplier<String> query = () -> area + " " + order + " COUNT " + count;
                List<Hit> hits = search(area, order, count);
                assertEquals(Math.min(count, inside.size()), hits.size(), query);
                assertEquals(hits.size(), names(hits).size(), query);
                for (int i = 0; i < hits.size(); i++) {
                    Hit hit = hits.get(i);
                    assertTrue(inside.containsKey(hit.member()), query);
                    assertDistance(inside.get(hit.member()), hit, query);
                    if (order != Order.NONE) { // By distance, as members at the same one may come in any order.
                        assertDistance(ascending[order == Order.ASC ? i : ascending.length - 1 - i], hit, query);
                    }
                }
            }
        }
        return Math.min(1, inside.size());
    }

    /** Redis's formula loses digits near the far side of the Earth. */
    private static void assertDistance(double expected, Hit hit, Supplier<String> query) {
        assertEquals(expected, hit.meters(), expected > 0.99 * HALF_WAY_ROUND_METERS ? 0.5 : 1e-5, query);
    }

    private List<Hit> search(Area area, Order order, long count) {
        List<Hit> hits = new GeoSearch(members, area, order, count).run();
        GeoSearch.sort(hits, order);
        return hits;
    }

    private static Set<Bytes> names(List<Hit> hits) {
        return hits.stream().map(Hit::member).collect(Collectors.toSet());
    }
}
