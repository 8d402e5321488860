/** {@code SORT}, over the values of any type that implement {@link dev.mortise.api.Elements}. */
@NullMarked
package dev.mortise.types.sort;

import org.jspecify.annotations.NullMarked;
