/** Sorted sets. Other modules reach them through {@link dev.mortise.types.zset.SortedSetModule#TYPE}. */
@NullMarked
package dev.mortise.types.zset;

import org.jspecify.annotations.NullMarked;
