/**
 * What is compared with what: the table of {@link Rows}, their targets, and the {@link Runner} that
 * gives contenders their turns.
 */
@NullMarked
package io.ringway.benchmarks.suite.row;

import org.jspecify.annotations.NullMarked;
