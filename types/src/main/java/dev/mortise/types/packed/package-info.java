/** Reads the packed layouts in which Redis saves small collections. */
@NullMarked
package dev.mortise.types.packed;

import org.jspecify.annotations.NullMarked;
