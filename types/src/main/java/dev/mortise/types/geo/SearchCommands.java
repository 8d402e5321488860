package dev.mortise.types.geo;

import static dev.mortise.types.zset.SortedSetModule.TYPE;

import dev.mortise.api.Bytes;
import dev.mortise.api.Call;
import dev.mortise.api.KeyUse;
import dev.mortise.api.Registry;
import dev.mortise.api.Reply;
import dev.mortise.types.zset.SortedSetModule;
import dev.mortise.types.zset.ZSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finding the members in an area. */
final class SearchCommands {
    private static final String RADIUS = "radius:double <" + Unit.SYNTAX + ">";
    private static final String POSITION = "longitude:double latitude:double";
    private static final String DETAILS = " [WITHCOORD] [WITHDIST] [WITHHASH]";
    private static final String SELECTION = " [ASC|DESC] [COUNT count:integer [ANY]]";
    private static final String STORE = " [STORE storekey:key|STOREDIST storedistkey:key]";
    private static final String AREA = "<<FROMMEMBER member|FROMLONLAT " + POSITION + "> <BYRADIUS " + RADIUS
            + "|BYBOX width:double height:double <" + Unit.SYNTAX + ">>|BYPOLYGON num-vertices:integer " + POSITION
            + " <" + POSITION + ">...>";

    private SearchCommands() {}

    static void register(Registry registry) {
        registry.read("GEOSEARCH")
                .key("key")
                .syntax(AREA + SELECTION + DETAILS)
                .summary("Returns the members in a circle, box or polygon.")
                .run(call -> search(call, null));
        registry.write("GEOSEARCHSTORE")
                .uses(KeyUse.WRITE, KeyUse.READ)
                .key("destination")
                .key("source")
                .syntax(AREA + SELECTION + " [STOREDIST]")
                .summary("Stores what GEOSEARCH finds.")
                .run(call -> search(call, call.args().next()));
        for (boolean byMember : new boolean[] {false, true}) {
            String name = byMember ? "GEORADIUSBYMEMBER" : "GEORADIUS";
            String syntax = (byMember ? "member" : POSITION) + " " + RADIUS + DETAILS + SELECTION;
            String summary = "the members near a " + (byMember ? "member." : "position.");
            registry.write(name)
                    .uses(KeyUse.READ, KeyUse.WRITE)
                    .key("key")
                    .syntax(syntax + STORE)
                    .event("georadiusstore")
                    .summary("Returns or stores " + summary)
                    .run(call -> radius(call, byMember, true));
            registry.read(name + "_RO")
                    .key("key")
                    .syntax(syntax)
                    .summary("Returns " + summary)
                    .run(call -> radius(call, byMember, false));
        }
    }

    private static void search(Call call, @Nullable Bytes destination) {
        SearchQuery query =
                new SearchQuery(call.args(), call.keys().read(call.args().next(), TYPE));
        query.destination = destination;
        query.readOptions(query::readSearchClause);
        answer(call, query);
    }

    private static void radius(Call call, boolean byMember, boolean mayStore) {
        ZSet set = call.keys().read(call.args().next(), TYPE);
        SearchQuery query = new SearchQuery(call.args(), set);
        if (byMember && set == null) {
            query.skipCircle();
        } else if (byMember) {
            query.readMember();
            query.readRadius();
        } else {
            query.readPosition();
            query.readRadius();
        }
        query.readOptions(() -> mayStore && query.readStore());
        answer(call, query);
    }

    private static void answer(Call call, SearchQuery query) {
        List<GeoSearch.Hit> hits = query.run();
        if (query.destination != null) {
            store(call, query.destination, query, hits);
            return;
        }
        Reply reply = call.reply();
        reply.array(hits.size());
        for (GeoSearch.Hit hit : hits) {
            if (query.detailCount() > 0) {
                reply.array(1 + query.detailCount());
            }
            reply.bulk(hit.member());
            if (query.withDistance) {
                reply.bulk(query.unit.print(hit.meters()));
            }
            if (query.withHash) {
                reply.integer((long) hit.score());
            }
            if (query.withPosition) {
                GeoModule.replyPosition(reply, hit.score());
            }
        }
    }

    /** Logs the result: a replay elsewhere could pick other members among ties, or round a distance differently. */
    private static void store(Call call, Bytes destination, SearchQuery query, List<GeoSearch.Hit> hits) {
        ZSet result = new ZSet();
        hits.forEach(
                hit -> result.put(hit.member(), query.storesDistance ? hit.meters() / query.unit.meters : hit.score()));
        call.logResult();
        SortedSetModule.store(call, destination, result);
    }
}
