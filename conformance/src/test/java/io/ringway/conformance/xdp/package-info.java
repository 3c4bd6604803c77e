/** Datagram channels on AF_XDP, against a plain JVM at the other end of a private veth pair. */
package io.ringway.conformance.xdp;
