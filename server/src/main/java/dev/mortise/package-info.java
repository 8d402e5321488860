/** Runs Mortise inside another program. Start at {@link dev.mortise.Mortise#builder}. */
@NullMarked
package dev.mortise;

import org.jspecify.annotations.NullMarked;
