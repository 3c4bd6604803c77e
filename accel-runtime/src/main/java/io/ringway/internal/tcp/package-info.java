/**
 * One TCP connection, on whichever path each direction has reached.
 *
 * <p>A {@code Stream} starts on the kernel, and its {@code Upgrade} may later get it a link. Each
 * direction then switches by itself: the reader invites the switch, promising to stop sleeping in
 * the kernel, and the writer announces how many bytes went through the kernel first.
 */
@NullMarked
package io.ringway.internal.tcp;

import org.jspecify.annotations.NullMarked;
