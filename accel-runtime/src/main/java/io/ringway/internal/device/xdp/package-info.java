/**
 * IPv4 UDP on an Ethernet interface, through AF_XDP.
 *
 * <pre>
 * driver - XdpProgram - RxQueue - FlowTable - Inbox (a regular RQ) - the channel
 *              |
 *              + all else: the kernel
 *
 * the channel - Routes - FrameSender - SendQueue - driver - TxCqManager, which frees the frame
 * </pre>
 *
 * <p>This package attaches interfaces, and decides which of a socket's traffic takes them. Below
 * it, {@code rx} receives and {@code tx} sends, and both build on {@code bpf}. An interface stays
 * attached until the process ends, so its memory is never unmapped under a user.
 */
@NullMarked
package io.ringway.internal.device.xdp;

import org.jspecify.annotations.NullMarked;
