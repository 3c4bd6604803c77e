/** {@code FileChannel.transferTo} into a socket, in a JVM that was started with the agent. */
package io.ringway.conformance.transfer;
