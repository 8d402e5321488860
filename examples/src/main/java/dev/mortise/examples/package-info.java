/** Types as a user would write them. Each module is one file, which {@code --loadmodule} takes as it is. */
@NullMarked
package dev.mortise.examples;

import org.jspecify.annotations.NullMarked;
