package dev.mortise.api.spi;

import dev.mortise.api.DataType;
import dev.mortise.api.Keys;

/** What decides the layout in which a value is saved. */
public record ValueKind(DataType<?> type, boolean hasPartDeadlines) {
    public static ValueKind of(TypedValue<?> value) {
        return new ValueKind(value.type(), value.nextPartDeadline() != Keys.NO_DEADLINE);
    }
}
