/**
 * From an interface's receive queues to each socket's inbox, and the waking of whoever reads it.
 *
 * <p>No thread belongs to the queues. A thread that finds its inbox empty moves whatever has come,
 * for every socket, and the service thread steps in when none does: see {@code Pump}.
 */
@NullMarked
package io.ringway.internal.device.xdp.rx;

import org.jspecify.annotations.NullMarked;
