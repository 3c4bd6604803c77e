/**
 * IPv4 UDP on an Ethernet interface, through AF_XDP.
 *
 * <pre>
 * driver - XdpProgram - RxQueue - FlowTable - Inbox (a regular RQ) - the channel
 *              |
 *              + all else: the kernel
 *
 * the channel - Routes - SendQueue - driver - TxCqManager, which frees the frame
 * </pre>
 *
 * <p>No thread belongs to the queues. A thread that finds its inbox empty moves whatever has come,
 * for every socket, and the service thread steps in when none does. An interface stays attached
 * until the process ends, so its memory is never unmapped under a user.
 */
@NullMarked
package io.ringway.internal.device.xdp;

import org.jspecify.annotations.NullMarked;
