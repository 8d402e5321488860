/** Strings as arrays of bits. Bit 0 is the highest of the first byte, and the bits past the end are zeros. */
@NullMarked
package dev.mortise.types.bitmap;

import org.jspecify.annotations.NullMarked;
