/** What {@code serve} gives to Prometheus: the counters of all live processes. */
@NullMarked
package io.ringway.reader.metrics;

import org.jspecify.annotations.NullMarked;
