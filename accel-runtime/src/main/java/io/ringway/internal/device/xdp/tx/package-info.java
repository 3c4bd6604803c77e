/**
 * From a datagram to a frame in an interface's one send queue, and back to a free frame once the
 * driver has completed it. {@code FrameSender} is the way in, for any thread.
 */
@NullMarked
package io.ringway.internal.device.xdp.tx;

import org.jspecify.annotations.NullMarked;
