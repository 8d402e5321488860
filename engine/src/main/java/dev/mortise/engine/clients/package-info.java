/** Who is connected, and what each client has asked to be told. */
@NullMarked
package dev.mortise.engine.clients;

import org.jspecify.annotations.NullMarked;
