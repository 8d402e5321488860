/** Lists, and the commands that wait for their elements. */
@NullMarked
package dev.mortise.types.list;

import org.jspecify.annotations.NullMarked;
