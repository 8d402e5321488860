/** The append-only file format and its manifest. */
@NullMarked
package dev.mortise.aof;

import org.jspecify.annotations.NullMarked;
