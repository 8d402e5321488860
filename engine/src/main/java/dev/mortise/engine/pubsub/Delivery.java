package dev.mortise.engine.pubsub;

import dev.mortise.api.Bytes;
import dev.mortise.api.Reply;

/**
 * A message on its way to the subscribers of one name.
 *
 * @param subscribed the channel or the pattern
 */
public record Delivery(Scope scope, Bytes subscribed, Bytes channel, Bytes payload) implements Push {
    private static final int OVERHEAD = 64;

    @Override
    public long memory() {
        return (long) OVERHEAD + channel.length() + payload.length();
    }

    @Override
    public void writeTo(Reply reply) {
        reply.push(scope == Scope.PATTERN ? 4 : 3);
        reply.bulk(scope.messageLabel());
        if (scope == Scope.PATTERN) {
            reply.bulk(subscribed);
        }
        reply.bulk(channel);
        reply.bulk(payload);
    }
}
