/** Turns outcomes into Markdown tables and percentile plots. */
@NullMarked
package io.ringway.benchmarks.suite.report;

import org.jspecify.annotations.NullMarked;
