/**
 * All that the author of a type sees. Start at {@link dev.mortise.api.RedisModule}, which registers a
 * {@link dev.mortise.api.DataType} and the commands that work on it.
 */
@NullMarked
package dev.mortise.api;

import org.jspecify.annotations.NullMarked;
