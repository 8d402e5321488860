package dev.mortise.engine.pubsub;

import dev.mortise.api.Reply;

/** What a client is sent without having asked just then. */
public interface Push {
    long memory();

    void writeTo(Reply reply);
}
