/** What hashes, sets and sorted sets have in common. */
@NullMarked
package dev.mortise.types.collection;

import org.jspecify.annotations.NullMarked;
