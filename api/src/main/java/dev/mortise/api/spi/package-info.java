/** What Mortise's own modules pass to each other. The author of a type needs none of it, and it may change. */
@NullMarked
package dev.mortise.api.spi;

import org.jspecify.annotations.NullMarked;
