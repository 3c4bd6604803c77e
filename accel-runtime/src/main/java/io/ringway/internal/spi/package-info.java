/**
 * What a device provides, and what it is given.
 *
 * <p>For TCP a {@code Device} attaches a {@code Link} to a {@code Connection}. For UDP a {@code
 * DatagramDevice} opens a {@code DatagramPort} on a {@code DatagramEndpoint}: the port hears of the
 * socket's changes, may take its sends, and may offer it a {@code DatagramSource} to receive from.
 */
@NullMarked
package io.ringway.internal.spi;

import org.jspecify.annotations.NullMarked;
