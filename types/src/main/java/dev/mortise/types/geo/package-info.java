/** Places on the Earth, as members of a sorted set whose scores are Redis's 52-bit geohashes. */
@NullMarked
package dev.mortise.types.geo;

import org.jspecify.annotations.NullMarked;
