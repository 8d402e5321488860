/** Strings: any bytes, which some commands read as a number. */
@NullMarked
package dev.mortise.types.string;

import org.jspecify.annotations.NullMarked;
