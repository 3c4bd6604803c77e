/**
 * The contracts of the sockets that never reach a provider: {@code java.net}'s, the asynchronous
 * channels and Netty's epoll transport. Each runs in a child JVM, with the agent and without it.
 */
package io.ringway.conformance.kinds;
