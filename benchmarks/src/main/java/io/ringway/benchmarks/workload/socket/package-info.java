/**
 * The workloads on the JDK's sockets, with their server and wire format. They run unchanged on the
 * JDK and on Ringway.
 */
@NullMarked
package io.ringway.benchmarks.workload.socket;

import org.jspecify.annotations.NullMarked;
