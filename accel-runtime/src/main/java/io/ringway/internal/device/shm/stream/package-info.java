/**
 * A TCP connection in shared memory. A {@code Handshake} gives each connection a memfd with a
 * {@code Lane} each way, and {@code ShmLink} reads one and writes the other.
 */
@NullMarked
package io.ringway.internal.device.shm.stream;

import org.jspecify.annotations.NullMarked;
