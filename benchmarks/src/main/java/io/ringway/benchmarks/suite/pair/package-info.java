/** Runs a workload in a pair of child JVMs, a turn at a time, and watches both from outside. */
@NullMarked
package io.ringway.benchmarks.suite.pair;

import org.jspecify.annotations.NullMarked;
