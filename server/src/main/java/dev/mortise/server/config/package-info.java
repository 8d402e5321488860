/** What the operator has asked for, from a config file, the command line or the embedding builder. */
@NullMarked
package dev.mortise.server.config;

import org.jspecify.annotations.NullMarked;
