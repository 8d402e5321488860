/** The one way to the files, so that a test can put a faulty disk behind it. */
@NullMarked
package dev.mortise.persistence.disk;

import org.jspecify.annotations.NullMarked;
