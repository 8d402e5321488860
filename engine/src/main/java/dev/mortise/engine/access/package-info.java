/** Users, and what each may do. */
@NullMarked
package dev.mortise.engine.access;

import org.jspecify.annotations.NullMarked;
