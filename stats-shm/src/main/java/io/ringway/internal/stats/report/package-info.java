/** What the counters mean: anomalies, the exit report and the busiest peers. */
@NullMarked
package io.ringway.internal.stats.report;

import org.jspecify.annotations.NullMarked;
