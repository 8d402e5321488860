/** JMH benchmarks of the keyspace, the protocol and the file formats, run by {@code bin/microbench}. */
@NullMarked
package dev.mortise.benchmarks.micro;

import org.jspecify.annotations.NullMarked;
