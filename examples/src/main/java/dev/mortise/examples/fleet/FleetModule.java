package dev.mortise.examples.fleet;

import dev.mortise.api.Arguments;
import dev.mortise.api.Bytes;
import dev.mortise.api.Call;
import dev.mortise.api.CommandException;
import dev.mortise.api.CommandFlag;
import dev.mortise.api.DataType;
import dev.mortise.api.RedisModule;
import dev.mortise.api.Registry;
import dev.mortise.api.Reply;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** One key and one command in place of a GEO key, a hash for each car, and filtering in the client. */
public final class FleetModule implements RedisModule {
    private static final String PLACE = "longitude:double latitude:double";
    private static final String ATTRIBUTES = "[<name value>...]";

    static final DataType<Fleet> TYPE = DataType.of("fleet-geo", Fleet::new)
            .encoding("octree")
            .memory(Fleet::memory)
            .copy(Fleet::copy)
            .emptyWhen(fleet -> fleet.cars().isEmpty())
            .codec(0, Fleet::save, Fleet::load);

    @Override
    public void register(Registry registry) {
        registry.type(TYPE);
        registry.write("FLEET.SET")
                .key("key")
                .string("id")
                .syntax(PLACE + " " + ATTRIBUTES)
                .summary("Adds or moves a car. It keeps the attributes that are not named.")
                .run(FleetModule::set);
        registry.write("FLEET.DEL")
                .key("key")
                .string("id")
                .flags(CommandFlag.SHRINKS)
                .summary("Removes a car.")
                .run(FleetModule::delete);
        registry.read("FLEET.GET")
                .key("key")
                .string("id")
                .summary("Returns a car's longitude, latitude and attributes.")
                .run(FleetModule::get);
        registry.read("FLEET.NEAR")
                .key("key")
                .syntax(PLACE + " count:integer " + ATTRIBUTES)
                .summary("Returns the nearest cars that have these attributes, each with its distance in metres.")
                .run(FleetModule::near);
    }

    private static void set(Call call) {
        Bytes key = call.args().next();
        Car given = readCar(call.args().next().copy(), call.args());
        Map<Bytes, Bytes> attributes = readAttributes(call.args());
        Fleet fleet = call.keys().writeOrCreate(key, TYPE);
        Car old = fleet.get(given.id());
        if (old != null) {
            old.attributes().forEach(attributes::putIfAbsent);
        }
        call.reply().integer(fleet.put(new Car(given.id(), given.longitude(), given.latitude(), attributes)));
    }

    private static void delete(Call call) {
        Bytes key = call.args().next();
        Bytes id = call.args().next();
        call.reply()
                .integer(call.keys().readOrNew(key, TYPE).get(id) != null
                        && call.keys().writeOrCreate(key, TYPE).remove(id));
    }

    private static void get(Call call) {
        Car car =
                call.keys().readOrNew(call.args().next(), TYPE).get(call.args().next());
        Reply reply = call.reply();
        if (car == null) {
            reply.nilArray();
            return;
        }
        reply.array(3);
        reply.decimal(car.longitude());
        reply.decimal(car.latitude());
        reply.map(car.attributes().size());
        car.attributes().forEach((name, value) -> {
            reply.bulk(name);
            reply.bulk(value);
        });
    }

    private static void near(Call call) {
        Fleet fleet = call.keys().readOrNew(call.args().next(), TYPE);
        Position from = readCar(Bytes.EMPTY, call.args()).position();
        int count = (int) call.args().nextBetween(1, Integer.MAX_VALUE);
        List<Octree.Match> matches = fleet.byPlace.nearest(from, count, readAttributes(call.args()));
        call.reply().array(matches.size());
        for (Octree.Match match : matches) {
            call.reply().array(2);
            call.reply().bulk(match.car().id());
            call.reply().integer(Math.round(Position.metresOnTheSurface(match.squaredDistance())));
        }
    }

    private static Car readCar(Bytes id, Arguments args) {
        double longitude = args.nextDouble();
        double latitude = args.nextDouble();
        if (!Fleet.isOnEarth(longitude, latitude)) {
            throw new CommandException("ERR the longitude must be within 180 degrees of 0, and the latitude within 90");
        }
        return new Car(id, longitude, latitude, Map.of());
    }

    private static Map<Bytes, Bytes> readAttributes(Arguments args) {
        Map<Bytes, Bytes> attributes = new TreeMap<>();
        while (args.hasNext()) {
            attributes.put(args.next().copy(), args.next().copy());
        }
        return attributes;
    }
}
