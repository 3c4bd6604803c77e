/** Workloads built on other projects: Aeron, Netty, gRPC, Jetty, Kafka and Spring Boot. */
@NullMarked
package io.ringway.benchmarks.peers;

import org.jspecify.annotations.NullMarked;
