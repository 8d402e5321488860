/** What the pops of lists and of sorted sets have in common. */
@NullMarked
package dev.mortise.types.pop;

import org.jspecify.annotations.NullMarked;
