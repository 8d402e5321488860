/** Cars by id, with attributes, and the nearest that match a filter. */
@NullMarked
package dev.mortise.examples.fleet;

import org.jspecify.annotations.NullMarked;
