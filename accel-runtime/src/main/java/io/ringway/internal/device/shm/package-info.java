/**
 * The same-host device: links in shared memory.
 *
 * <p>The two ends of a connection meet at a name made from its addresses ({@code Handshake}). Two
 * processes keep one control socket and one board of doorbells between them ({@code Session}), and
 * each connection gets a memfd with a ring each way ({@code ShmLink}).
 *
 * <p>Waking follows one rule. The waiter stores its arm word, fences, and looks at the ring; the
 * other side stores to the ring, fences, and looks at the arm word. One of them sees the other.
 */
@NullMarked
package io.ringway.internal.device.shm;

import org.jspecify.annotations.NullMarked;
