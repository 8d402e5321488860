/** The commands that work on files without a server. */
@NullMarked
package dev.mortise.server.tools;

import org.jspecify.annotations.NullMarked;
