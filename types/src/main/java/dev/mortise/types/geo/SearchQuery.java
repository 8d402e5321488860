package dev.mortise.types.geo;

import static java.util.Objects.requireNonNullElse;

import dev.mortise.api.Arguments;
import dev.mortise.api.Bytes;
import dev.mortise.api.CommandException;
import dev.mortise.types.zset.ZSet;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The arguments of a search, in any of its commands' forms. Each method reads one clause. */
final class SearchQuery {
    private static final Point NOWHERE = new Point(0, 0);

    private final Arguments args;
    private final @Nullable ZSet set;

    private @Nullable Point center;
    private boolean fromMember;
    private @Nullable Function<Point, Area> shape;
    private String shapeWord = "";

    Unit unit = Unit.M;
    GeoSearch.Order order = GeoSearch.Order.NONE;
    long limit = Long.MAX_VALUE;
    boolean any;
    boolean withDistance;
    boolean withHash;
    boolean withPosition;

    @Nullable
    Bytes destination;

    boolean storesDistance;

    private boolean counted;

    /** The set is null if its key does not exist. */
    SearchQuery(Arguments args, @Nullable ZSet set) {
        this.args = args;
        this.set = set;
    }

    void readPosition() {
        center = Point.read(args);
    }

    void readMember() {
        Bytes member = args.next();
        double score = set == null ? 0 : set.members().score(member);
        if (Double.isNaN(score)) {
            throw new CommandException("ERR could not decode requested zset member");
        }
        center = Geohash.point(score);
        fromMember = true;
    }

    void readRadius() {
        double radius = args.nextDouble("ERR need numeric radius");
        if (radius < 0) {
            throw new CommandException("ERR radius cannot be negative");
        }
        unit = Unit.read(args);
        setShape("BYRADIUS", point -> new Area.Circle(point, radius * unit.meters));
    }

    private void readBox() {
        double width = args.nextDouble("ERR need numeric width");
        double height = args.nextDouble("ERR need numeric height");
        if (width < 0 || height < 0) {
            throw new CommandException("ERR height or width cannot be negative");
        }
        unit = Unit.read(args);
        setShape("BYBOX", point -> new Area.Box(point, width * unit.meters, height * unit.meters));
    }

    private void readPolygon() {
        long count = args.nextLong("ERR invalid number of vertices");
        if (count < 3 || count > args.remaining() / 2) {
            throw new CommandException("ERR GEOSEARCH BYPOLYGON must have at least 3 vertices");
        }
        Area polygon = new Area.Polygon(
                Stream.generate(() -> Point.read(args)).limit(count).toList());
        setShape("BYPOLYGON", point -> polygon);
    }

    private void setShape(String word, Function<Point, Area> newShape) {
        shapeWord = word;
        shape = newShape;
    }

    /** Reads the rest: the options that every form has, and those that {@code ownOption} reads. */
    void readOptions(BooleanSupplier ownOption) {
        while (args.hasNext()) {
            if (args.nextIs("ASC")) {
                order = GeoSearch.Order.ASC;
            } else if (args.nextIs("DESC")) {
                order = GeoSearch.Order.DESC;
            } else if (args.nextIs("COUNT")) {
                readCount();
            } else if (!readFlag() && !ownOption.getAsBoolean()) {
                throw CommandException.syntax();
            }
        }
    }

    private void readCount() {
        limit = args.nextLong();
        counted = true;
        if (limit <= 0) {
            throw new CommandException("ERR COUNT must be > 0");
        }
    }

    private boolean readFlag() {
        int before = args.remaining();
        withDistance |= args.nextIs("WITHDIST");
        withHash |= args.nextIs("WITHHASH");
        withPosition |= args.nextIs("WITHCOORD");
        any |= args.nextIs("ANY");
        return args.remaining() < before;
    }

    /** Reads {@code STORE key} or {@code STOREDIST key}, if that is next. */
    boolean readStore() {
        boolean distance = args.nextIs("STOREDIST");
        if (!distance && !args.nextIs("STORE")) {
            return false;
        }
        storesDistance = distance;
        destination = args.next();
        return true;
    }

    /** Reads a clause of {@code GEOSEARCH}, if one that may still come is next. */
    boolean readSearchClause() {
        boolean mayHaveCenter = !shapeWord.equals("BYPOLYGON");
        if (destination != null && args.nextIs("STOREDIST")) {
            storesDistance = true;
        } else if (mayHaveCenter && (center == null || fromMember) && args.nextIs("FROMMEMBER")) {
            readMember();
        } else if (mayHaveCenter && !fromMember && args.remaining() > 2 && args.nextIs("FROMLONLAT")) {
            readPosition();
        } else if (nextShapeIs("BYRADIUS", 2)) {
            readRadius();
        } else if (nextShapeIs("BYBOX", 3)) {
            readBox();
        } else if (center == null && nextShapeIs("BYPOLYGON", 2)) {
            readPolygon();
        } else {
            return false;
        }
        return true;
    }

    private boolean nextShapeIs(String word, int argumentCount) {
        return (shape == null || shapeWord.equals(word)) && args.remaining() > argumentCount && args.nextIs(word);
    }

    int detailCount() {
        return (withDistance ? 1 : 0) + (withHash ? 1 : 0) + (withPosition ? 1 : 0);
    }

    /** Checks that the clauses go together, and returns the hits in the order asked for. */
    List<GeoSearch.Hit> run() {
        if (destination != null && detailCount() > 0) {
            throw new CommandException(
                    "ERR " + (args.command().equals("geosearchstore") ? "GEOSEARCHSTORE" : "STORE option in GEORADIUS")
                            + " is not compatible with WITHDIST, WITHHASH and WITHCOORD options");
        }
        if (center == null && !shapeWord.equals("BYPOLYGON")) {
            throw new CommandException(
                    "ERR exactly one of FROMMEMBER or FROMLONLAT can be specified for " + args.name());
        }
        if (shape == null) {
            throw new CommandException("ERR exactly one of BYRADIUS and BYBOX can be specified for " + args.name());
        }
        if (any && !counted) {
            throw new CommandException("ERR the ANY argument requires COUNT argument");
        }
        if (set == null) {
            return List.of();
        }
        GeoSearch.Order sorting = counted && !any && order == GeoSearch.Order.NONE ? GeoSearch.Order.ASC : order;
        Area area = shape.apply(requireNonNullElse(center, NOWHERE));
        List<GeoSearch.Hit> hits =
                new GeoSearch(set.members(), area, any ? GeoSearch.Order.NONE : sorting, limit).run();
        GeoSearch.sort(hits, sorting);
        return hits;
    }

    /** For a command whose centre is a member of a set that does not exist: Redis does not look at these arguments. */
    void skipCircle() {
        args.next(3);
        center = NOWHERE;
        setShape("BYRADIUS", point -> new Area.Circle(point, 0));
    }
}
