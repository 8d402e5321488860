/** The libraries that Redis adds to Lua. */
@NullMarked
package dev.mortise.scripting.libraries;

import org.jspecify.annotations.NullMarked;
