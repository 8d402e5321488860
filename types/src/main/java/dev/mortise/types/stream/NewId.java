package dev.mortise.types.stream;

import dev.mortise.api.Bytes;
import dev.mortise.api.Call;
import dev.mortise.api.CommandException;
import org.jspecify.annotations.Nullable;

/**
 * The ID argument of {@code XADD}: {@code *}, {@code millis-*} or a whole ID.
 *
 * @param given null for {@code *}
 */
record NewId(@Nullable StreamId given, boolean hasSequence) {
    private static final NewId FROM_CLOCK = new NewId(null, false);

    static NewId parse(Bytes word) {
        if (word.is("*")) {
            return FROM_CLOCK;
        }
        boolean hasSequence = !Ids.lacksSequence(word);
        return new NewId(Ids.exact(hasSequence ? word : word.slice(0, word.length() - 2)), hasSequence);
    }

    void checkNotZero() {
        if (given != null && hasSequence && given.isMin()) {
            throw new CommandException("ERR The ID specified in XADD must be greater than 0-0");
        }
    }

    /** The ID for a stream with this last one, or null if it would not be greater. */
    @Nullable
    StreamId after(StreamId last, Call call) {
        StreamId id = given == null ? new StreamId(call.now(), 0) : given;
        if (id.isAfter(last)) {
            return id;
        }
        boolean mayFollow = given == null
                ? !last.isMax()
                : !hasSequence && id.millis() == last.next().millis() && id.millis() == last.millis();
        return mayFollow ? last.next() : null;
    }

    static CommandException tooLow(StreamId last) {
        return new CommandException(
                last.isMax()
                        ? "ERR The stream has exhausted the last possible ID, unable to add more items"
                        : "ERR The ID specified in XADD is equal or smaller than the target stream top item");
    }
}
