/** Puts the parts together, and runs them from the command line. Programs embed through {@link dev.mortise.Mortise}. */
@NullMarked
package dev.mortise.server;

import org.jspecify.annotations.NullMarked;
