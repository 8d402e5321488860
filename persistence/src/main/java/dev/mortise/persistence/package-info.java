/** Keeps an engine's data in a directory, in Redis's own formats. {@link dev.mortise.persistence.Persistence} is the way in. */
@NullMarked
package dev.mortise.persistence;

import org.jspecify.annotations.NullMarked;
