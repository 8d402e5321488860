/** Runs commands against the keyspace, and tells a log what they changed. It knows no concrete type, socket or file. */
@NullMarked
package dev.mortise.engine;

import org.jspecify.annotations.NullMarked;
