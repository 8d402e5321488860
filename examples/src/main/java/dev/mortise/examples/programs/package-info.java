/** Programs that use Mortise through ordinary Redis clients. {@code bin/example} runs them. */
@NullMarked
package dev.mortise.examples.programs;

import org.jspecify.annotations.NullMarked;
