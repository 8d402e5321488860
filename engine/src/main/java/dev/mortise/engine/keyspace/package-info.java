/** Where keys live: records in pages, found through an index. Everything here runs under the engine's lock. */
@NullMarked
package dev.mortise.engine.keyspace;

import org.jspecify.annotations.NullMarked;
