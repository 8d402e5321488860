/** Primaries and replicas. All state here is guarded by the engine's lock, unless it says otherwise. */
@NullMarked
package dev.mortise.replication;

import org.jspecify.annotations.NullMarked;
