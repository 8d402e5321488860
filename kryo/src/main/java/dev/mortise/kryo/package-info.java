/** A codec that is derived from a plain class or record: see {@link dev.mortise.kryo.KryoCodec}. */
@NullMarked
package dev.mortise.kryo;

import org.jspecify.annotations.NullMarked;
