/** Workloads built on other projects: Aeron, Netty, gRPC, Jetty and Kafka. */
@NullMarked
package io.ringway.benchmarks.peers;

import org.jspecify.annotations.NullMarked;
