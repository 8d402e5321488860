/** The hash type, whose fields may have deadlines. */
@NullMarked
package dev.mortise.types.hash;

import org.jspecify.annotations.NullMarked;
