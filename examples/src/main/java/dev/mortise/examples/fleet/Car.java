package dev.mortise.examples.fleet;

import dev.mortise.api.Bytes;
import java.util.Map;

/**
 * A car at a place. It never changes: a move makes another.
 *
 * @param position on the unit sphere, where a straight line orders distances as the surface does, and nothing is special about the
 *     poles or the date line
 */
record Car(
        Bytes id, double longitude, double latitude, Map<Bytes, Bytes> attributes, Position position, long signature) {
    Car(Bytes id, double longitude, double latitude, Map<Bytes, Bytes> attributes) {
        this(id, longitude, latitude, attributes, Position.of(longitude, latitude), signatureOf(attributes));
    }

    /** A bit for each attribute. Cars whose signatures together lack a filter's bit need no look. */
    static long signatureOf(Map<Bytes, Bytes> attributes) {
        long signature = 0;
        for (Map.Entry<Bytes, Bytes> attribute : attributes.entrySet()) {
            signature |= 1L
                    << (((31 * attribute.getKey().hashCode()
                                            + attribute.getValue().hashCode())
                                    * 0x9E3779B9)
                            >>> 26);
        }
        return signature;
    }

    long memory() {
        long bytes = 330L + id.length();
        for (Map.Entry<Bytes, Bytes> attribute : attributes.entrySet()) {
            bytes += 140L + attribute.getKey().length() + attribute.getValue().length();
        }
        return bytes;
    }
}
