package dev.mortise;

import dev.mortise.api.Bytes;

/**
 * What was published to a channel that an embedded client listens to.
 *
 * @param subscription the channel again, or the pattern that it matched
 */
public record Message(Bytes subscription, Bytes channel, Bytes payload) {}
