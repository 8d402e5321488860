package dev.mortise.types.geo;

import dev.mortise.api.Arguments;
import dev.mortise.api.Bytes;
import dev.mortise.api.CommandException;
import dev.mortise.api.Numbers;
import java.util.List;

/** The units of distance. */
enum Unit {
    M(1),
    KM(1000),
    FT(0.3048),
    MI(1609.34);

    static final String SYNTAX = "M|KM|FT|MI";

    private static final List<Unit> ALL = List.of(values());
    private static final int PLACES = 4;
    private static final long SCALE = 10_000;

    final double meters;

    Unit(double meters) {
        this.meters = meters;
    }

    static Unit read(Arguments args) {
        for (Unit unit : ALL) {
            if (args.nextIs(unit.name())) {
                return unit;
            }
        }
        throw new CommandException("ERR unsupported unit provided. please use M, KM, FT, MI");
    }

    /** A distance in this unit, with four decimal places. */
    Bytes print(double distanceMeters) {
        long scaled = (long) Math.rint(distanceMeters / meters * SCALE);
        byte[] text = new byte[Numbers.MAX_LONG_LENGTH];
        int point = Numbers.print(scaled / SCALE, text, 0);
        Numbers.print(
                SCALE + scaled % SCALE, text, point); // Its leading 1 keeps the zeros, and gives way to the point.
        text[point] = '.';
        return Bytes.wrap(text, 0, point + 1 + PLACES);
    }
}
