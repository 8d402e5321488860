/** The RDB format: snapshot files and {@code DUMP} payloads. */
@NullMarked
package dev.mortise.rdb;

import org.jspecify.annotations.NullMarked;
