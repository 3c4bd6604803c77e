/** Netty's own transport tests, as published on Maven Central, run over rings. */
package io.ringway.conformance.netty;
