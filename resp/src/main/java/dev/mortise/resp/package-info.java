/** The one RESP parser and encoder, for connections and for the log alike. */
@NullMarked
package dev.mortise.resp;

import org.jspecify.annotations.NullMarked;
