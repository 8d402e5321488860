/** The set type. */
@NullMarked
package dev.mortise.types.set;

import org.jspecify.annotations.NullMarked;
