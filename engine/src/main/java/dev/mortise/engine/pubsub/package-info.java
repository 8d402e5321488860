/** Channels, their subscribers, and keyspace notifications. All of it is guarded by the engine's lock. */
@NullMarked
package dev.mortise.engine.pubsub;

import org.jspecify.annotations.NullMarked;
