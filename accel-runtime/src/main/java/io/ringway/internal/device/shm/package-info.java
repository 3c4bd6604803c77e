/**
 * The same-host device: links and datagram rings in shared memory.
 *
 * <p>{@code stream} carries TCP and {@code datagram} carries UDP. Neither knows the other. Both
 * reach a peer process through {@code session}, and wake it through {@code doorbell}.
 */
@NullMarked
package io.ringway.internal.device.shm;

import org.jspecify.annotations.NullMarked;
