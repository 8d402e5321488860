/** A prefix index, for completion. */
@NullMarked
package dev.mortise.examples.prefix;

import org.jspecify.annotations.NullMarked;
