/**
 * All that the socket shim sees of the runtime, and the contract that a device fulfils.
 *
 * <p>A {@link io.ringway.internal.transport.Stream} is one TCP connection. It starts on the kernel,
 * and a {@link io.ringway.internal.transport.Device} may later attach a {@link
 * io.ringway.internal.transport.Link}. Each direction then switches by itself: the reader invites
 * the switch, promising to stop sleeping in the kernel, and the writer announces how many bytes
 * went through the kernel first. A {@link io.ringway.internal.transport.Waiter} is how a selector
 * waits for links.
 *
 * <p>{@link io.ringway.internal.transport.Datagrams} is one UDP socket. Each {@link
 * io.ringway.internal.transport.DatagramDevice} may open a port on it, which hears of its changes,
 * may take its sends, and may offer it sources to receive from beside the kernel's queue.
 */
@NullMarked
package io.ringway.internal.transport;

import org.jspecify.annotations.NullMarked;
