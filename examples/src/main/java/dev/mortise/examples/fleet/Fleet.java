package dev.mortise.examples.fleet;

import dev.mortise.api.Bytes;
import dev.mortise.api.MalformedDataException;
import dev.mortise.api.ValueReader;
import dev.mortise.api.ValueWriter;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Cars by id and by place. */
final class Fleet {
    final Octree byPlace = new Octree();

    private final Map<Bytes, Car> byId = new LinkedHashMap<>();
    private long memory = 300;

    Collection<Car> cars() {
        return byId.values();
    }

    long memory() {
        return memory;
    }

    @Nullable
    Car get(Bytes id) {
        return byId.get(id);
    }

    /** Returns whether the car is new. */
    boolean put(Car car) {
        boolean isNew = !remove(car.id());
        byId.put(car.id(), car);
        byPlace.add(car);
        memory += car.memory();
        return isNew;
    }

    boolean remove(Bytes id) {
        Car car = byId.remove(id);
        if (car != null) {
            byPlace.remove(car);
            memory -= car.memory();
        }
        return car != null;
    }

    /** The cars themselves never change, so the two share them. */
    Fleet copy() {
        Fleet copy = new Fleet();
        cars().forEach(copy::put);
        return copy;
    }

    void save(ValueWriter out) {
        out.writeUnsigned(byId.size());
        for (Car car : cars()) {
            out.writeBytes(car.id());
            out.writeDouble(car.longitude());
            out.writeDouble(car.latitude());
            out.writeUnsigned(car.attributes().size());
            car.attributes().forEach((name, value) -> {
                out.writeBytes(name);
                out.writeBytes(value);
            });
        }
    }

    static Fleet load(ValueReader in) {
        Fleet fleet = new Fleet();
        for (int left = in.readCount(); left > 0; left--) {
            Bytes id = Bytes.wrap(in.readBytes());
            double longitude = in.readDouble();
            double latitude = in.readDouble();
            Map<Bytes, Bytes> attributes = new TreeMap<>();
            for (int pairs = in.readCount(); pairs > 0; pairs--) {
                attributes.put(Bytes.wrap(in.readBytes()), Bytes.wrap(in.readBytes()));
            }
            if (!isOnEarth(longitude, latitude) || !fleet.put(new Car(id, longitude, latitude, attributes))) {
                throw new MalformedDataException("the car " + id.quoted() + " is not on Earth, or appears twice");
            }
        }
        return fleet;
    }

    static boolean isOnEarth(double longitude, double latitude) {
        return Math.abs(longitude) <= 180 && Math.abs(latitude) <= 90;
    }
}
