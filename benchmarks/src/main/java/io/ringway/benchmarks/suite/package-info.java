/** Runs workloads in pairs of child JVMs, watches them from outside, and reports. */
@NullMarked
package io.ringway.benchmarks.suite;

import org.jspecify.annotations.NullMarked;
