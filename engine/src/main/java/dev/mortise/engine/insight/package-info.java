/** What operators can learn of the commands that run. */
@NullMarked
package dev.mortise.engine.insight;

import org.jspecify.annotations.NullMarked;
