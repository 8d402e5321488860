/** Streams and their consumer groups. */
@NullMarked
package dev.mortise.types.stream;

import org.jspecify.annotations.NullMarked;
