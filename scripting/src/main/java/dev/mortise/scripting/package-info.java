/** Lua scripts and functions. All state here is guarded by the engine's lock. */
@NullMarked
package dev.mortise.scripting;

import org.jspecify.annotations.NullMarked;
