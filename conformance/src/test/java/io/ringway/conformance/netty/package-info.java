/**
 * Netty's own transport tests, as published on Maven Central, run over rings on NIO and on epoll.
 */
package io.ringway.conformance.netty;
