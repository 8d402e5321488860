package dev.mortise.types.geo;

import static dev.mortise.types.zset.SortedSetModule.TYPE;

import dev.mortise.api.Arguments;
import dev.mortise.api.Bytes;
import dev.mortise.api.Call;
import dev.mortise.api.CommandException;
import dev.mortise.api.KeyUse;
import dev.mortise.api.RedisModule;
import dev.mortise.api.Registry;
import dev.mortise.api.Reply;
import dev.mortise.structures.ScoredMembers;
import dev.mortise.types.zset.AddOptions;
import dev.mortise.types.zset.ZSetPrefetcher;
import java.util.function.Consumer;
import java.util.function.ObjDoubleConsumer;

/** The GEO commands. They own no type: any sorted set will do. */
public final class GeoModule implements RedisModule {
    @Override
    public void register(Registry registry) {
        Registry geo = registry.group("geo");
        geo.write("GEOADD")
                .uses(KeyUse.WRITE)
                .key("key")
                .syntax("[NX|XX] [CH] <longitude:double latitude:double member>...")
                .summary("Adds members at positions, or moves them.")
                .prefetch(TYPE, new ZSetPrefetcher(GeoModule::firstScore))
                .run(GeoModule::add);
        geo.read("GEOPOS")
                .key("key")
                .syntax("[member...]")
                .summary("Returns the positions of members.")
                .prefetch(TYPE, new ZSetPrefetcher(args -> Double.NaN))
                .run(call -> describe(call, GeoModule::replyPosition, Reply::nilArray));
        geo.read("GEOHASH")
                .key("key")
                .syntax("[member...]")
                .summary("Returns the standard geohashes of members.")
                .run(call ->
                        describe(call, (reply, score) -> reply.text(Geohash.text(Geohash.point(score))), Reply::nil));
        geo.read("GEODIST")
                .key("key")
                .string("member1")
                .string("member2")
                .syntax("[" + Unit.SYNTAX + "]")
                .summary("Returns the distance between two members.")
                .run(GeoModule::distance);
        SearchCommands.register(geo);
    }

    private static void add(Call call) {
        Arguments args = call.args();
        Bytes key = args.next();
        AddOptions options = AddOptions.readBasic(args);
        if (!args.hasNext() || args.remaining() % 3 != 0 || options.excludesEveryMember()) {
            throw CommandException.syntax();
        }
        options.addAll(call, key, args.remaining() / 3, words -> Geohash.score(Point.read(words)));
    }

    private static double firstScore(Arguments args) {
        AddOptions.readBasic(args);
        return Geohash.score(Point.read(args));
    }

    private static void describe(Call call, ObjDoubleConsumer<Reply> present, Consumer<Reply> absent) {
        ScoredMembers members = call.keys().readOrNew(call.args().next(), TYPE).members();
        call.reply().array(call.args().remaining());
        while (call.args().hasNext()) {
            double score = members.score(call.args().next());
            if (Double.isNaN(score)) {
                absent.accept(call.reply());
            } else {
                present.accept(call.reply(), score);
            }
        }
    }

    static void replyPosition(Reply reply, double score) {
        Point point = Geohash.point(score);
        reply.array(2);
        reply.decimal(point.longitude());
        reply.decimal(point.latitude());
    }

    private static void distance(Call call) {
        Arguments args = call.args();
        Bytes key = args.next();
        Bytes first = args.next();
        Bytes second = args.next();
        Unit unit = args.remaining() == 1 ? Unit.read(args) : Unit.M;
        args.expectEnd();
        ScoredMembers members = call.keys().readOrNew(key, TYPE).members();
        double from = members.score(first);
        double to = members.score(second);
        call.reply()
                .bulk(
                        Double.isNaN(from) || Double.isNaN(to)
                                ? null
                                : unit.print(Geohash.point(from).metersTo(Geohash.point(to))));
    }
}
