/**
 * UDP in shared memory, with one ring for each sender and receiving socket. The sender asks ({@code
 * RingRequest}) and the receiver decides ({@code RingAdmission}). Their ends of the ring are {@code
 * OutboundRing} and {@code InboundRing}.
 */
@NullMarked
package io.ringway.internal.device.shm.datagram;

import org.jspecify.annotations.NullMarked;
