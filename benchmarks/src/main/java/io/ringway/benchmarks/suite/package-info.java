/**
 * The suite and the demo. Each chooses from {@code row}, which measures with {@code pair}, and
 * prints through {@code report}.
 */
@NullMarked
package io.ringway.benchmarks.suite;

import org.jspecify.annotations.NullMarked;
