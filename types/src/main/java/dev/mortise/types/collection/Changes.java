package dev.mortise.types.collection;

import dev.mortise.api.Bytes;
import dev.mortise.api.Call;

/** The end of a write that may have found nothing to do. */
public final class Changes {
    private Changes() {}

    /** Replies with how many elements a write has added or removed, and takes the write back if there are none. */
    public static void replyWithCount(Call call, Bytes key, int count) {
        if (count == 0) {
            call.keys().leaveUnchanged(key);
        }
        call.reply().integer(count);
    }
}
