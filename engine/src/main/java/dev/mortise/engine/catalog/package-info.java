/** What modules have declared: commands, settings and {@code INFO} sections. Each engine has a catalog of its own. */
@NullMarked
package dev.mortise.engine.catalog;

import org.jspecify.annotations.NullMarked;
