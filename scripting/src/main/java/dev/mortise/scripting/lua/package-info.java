/** The Lua 5.1 interpreter, a C library, as Java sees it. It knows nothing of Redis. */
@NullMarked
package dev.mortise.scripting.lua;

import org.jspecify.annotations.NullMarked;
