/**
 * How one process wakes another. An {@code ArmWord} says who wants to hear of a ring. For a
 * selector or the service thread, the peer then lists the link in {@code ReadyQueues}, and rings
 * that doorbell if its owner sleeps.
 *
 * <p>Waking follows one rule. The waiting side stores its arm word, fences, and looks at the ring;
 * the other side stores to the ring, fences, and looks at the arm word. One of them sees the other.
 */
@NullMarked
package io.ringway.internal.device.shm.doorbell;

import org.jspecify.annotations.NullMarked;
