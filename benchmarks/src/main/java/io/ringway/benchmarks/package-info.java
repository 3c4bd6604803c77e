/** The command line of the benchmarks. */
@NullMarked
package io.ringway.benchmarks;

import org.jspecify.annotations.NullMarked;
