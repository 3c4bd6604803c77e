/**
 * One UDP socket. {@code Datagrams} offers each send to the devices ahead of the kernel, merges
 * their sources with the kernel's queue, and counts what that queue drops.
 */
@NullMarked
package io.ringway.internal.udp;

import org.jspecify.annotations.NullMarked;
