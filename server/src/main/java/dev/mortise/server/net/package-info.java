/** Serves RESP over TCP. All of Netty's use is here. */
@NullMarked
package dev.mortise.server.net;

import org.jspecify.annotations.NullMarked;
