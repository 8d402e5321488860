package dev.mortise.types.sort;

import dev.mortise.api.Bytes;
import dev.mortise.api.Fields;
import dev.mortise.api.Keys;
import dev.mortise.types.string.StringModule;
import dev.mortise.types.string.StringValue;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** A key's name in which an element takes the place of the first star, and perhaps {@code ->field} after it. */
record KeyPattern(Bytes prefix, Bytes suffix, @Nullable Bytes field) implements Lookup {
    /** Returns null if there is no star. Redis searches a pattern as a C string, so only up to a zero byte. */
    static @Nullable KeyPattern parse(Bytes pattern) {
        String text = new String(pattern.toArray(), StandardCharsets.ISO_8859_1);
        int zero = text.indexOf('\0');
        String searched = zero < 0 ? text : text.substring(0, zero);
        int star = searched.indexOf('*');
        if (star < 0) {
            return null;
        }
        int arrow = searched.indexOf("->", star);
        boolean hasField = arrow >= 0 && arrow + 2 < searched.length();
        return new KeyPattern(
                pattern.slice(0, star),
                pattern.slice(star + 1, hasField ? arrow : pattern.length()),
                hasField ? pattern.slice(arrow + 2, pattern.length()) : null);
    }

    @Override
    public @Nullable Bytes find(Keys keys, Bytes element) {
        Bytes key = keyFor(element);
        if (field == null) {
            StringValue string = keys.readIfType(key, StringModule.TYPE);
            return string == null ? null : string.bytes();
        }
        Fields fields = keys.readIfCapable(key, Fields.class);
        return fields == null ? null : fields.field(field);
    }

    private Bytes keyFor(Bytes element) {
        byte[] key = new byte[prefix.length() + element.length() + suffix.length()];
        prefix.copyTo(key, 0);
        element.copyTo(key, prefix.length());
        suffix.copyTo(key, key.length - suffix.length());
        return Bytes.wrap(key);
    }
}
