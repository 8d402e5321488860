/** Tables, trees and allocators that know nothing of keys or commands. The author of a type is welcome to them. */
@NullMarked
package dev.mortise.structures;

import org.jspecify.annotations.NullMarked;
