package dev.mortise.api.spi;

import static java.util.Objects.requireNonNull;

import dev.mortise.api.DataType;

/** What decides the layout in which a value is saved. */
public record ValueKind(DataType<?> type, boolean needsLaterLayout) {
    public static <T> ValueKind of(TypedValue<T> value) {
        return new ValueKind(value.type(), value.type().needsLaterLayout(value.value()));
    }

    @Override
    public String toString() {
        return needsLaterLayout
                ? type + " " + requireNonNull(type.laterLayout()).trait()
                : type.name();
    }
}
