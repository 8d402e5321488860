/** Tests for a type's author: {@link dev.mortise.testkit.DataTypeContract} and {@link dev.mortise.testkit.WithMortise}. */
@NullMarked
package dev.mortise.testkit;

import org.jspecify.annotations.NullMarked;
