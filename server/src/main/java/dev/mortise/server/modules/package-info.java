/** Finds users' modules in jars and source files, and registers them. */
@NullMarked
package dev.mortise.server.modules;

import org.jspecify.annotations.NullMarked;
