/**
 * Receive queues, completion queues and their managers, over plain memory. Nothing here sleeps,
 * wakes anyone or knows of sockets.
 *
 * <p>A ring has one writer, which plays the NIC, and one reader. Every shared field is written by
 * one of them alone. A field stored with release publishes all that its writer did before, to
 * whoever loads it with acquire; {@link io.ringway.internal.ring.Ordered} names each ordering.
 *
 * <p>The other side's stores are input. Each is copied once and checked in the copy, and a value
 * that cannot be right is a {@link io.ringway.internal.ring.CorruptRingException}.
 */
@NullMarked
package io.ringway.internal.ring;

import org.jspecify.annotations.NullMarked;
