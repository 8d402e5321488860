package dev.mortise.engine.commands;

import dev.mortise.api.Reply;
import java.util.List;

/** Shorthands for the maps and sets that describe the server. */
public final class Replies {
    private Replies() {}

    public static void field(Reply reply, String name, String value) {
        reply.text(name);
        reply.text(value);
    }

    public static void field(Reply reply, String name, long value) {
        reply.text(name);
        reply.integer(value);
    }

    static void statusSet(Reply reply, List<String> words) {
        reply.set(words.size());
        words.forEach(reply::status);
    }
}
