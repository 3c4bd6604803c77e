/**
 * How two processes meet, and what they then keep between them. They greet and check each other at
 * a name made from a socket's addresses ({@code Rendezvous}). The first such socket stays as their
 * control socket ({@code Session}), in which each link or datagram ring owns a slot.
 */
@NullMarked
package io.ringway.internal.device.shm.session;

import org.jspecify.annotations.NullMarked;
