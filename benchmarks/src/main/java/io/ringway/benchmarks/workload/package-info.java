/**
 * What every contender has in common: the {@link Workload} that it implements, the {@link Meter}
 * that times it and the {@link Worker} that hosts it. {@link Floor} is the workload that nothing
 * can beat.
 */
@NullMarked
package io.ringway.benchmarks.workload;

import org.jspecify.annotations.NullMarked;
