/** The built-in types, a package each. They are written on the public API alone, as a user's type is. */
@NullMarked
package dev.mortise.types;

import org.jspecify.annotations.NullMarked;
