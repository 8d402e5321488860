/** The commands that belong to no type: those about keys, databases, the connection and the server itself. */
@NullMarked
package dev.mortise.engine.commands;

import org.jspecify.annotations.NullMarked;
