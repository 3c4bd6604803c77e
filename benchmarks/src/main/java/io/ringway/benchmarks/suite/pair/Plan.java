package io.ringway.benchmarks.suite.pair;

import java.time.Duration;

/**
 * How long to measure.
 *
 * @param warmUp how long a pair runs on its expected route before it is measured
 * @param patience how long a pair may take to reach that route, or overrun any command
 */
public record Plan(int rounds, Duration round, Duration warmUp, Duration patience) {}
