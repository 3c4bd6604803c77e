/**
 * TCP between hosts, over UCX. docs/internals/design.md describes the protocol.
 *
 * <p>{@link io.ringway.internal.device.ucx.UcxDevice} and its handshakes belong to the service
 * thread. Everything past the handshake (the worker, the peers, and each link's two halves) is
 * guarded by the one lock of {@link io.ringway.internal.device.ucx.Fabric}, because a UCX worker
 * serves one thread at a time. No stream is called while that lock is held: its events go through
 * the service thread. Each link's progress through its life and its switch is a {@code LinkState}.
 */
@NullMarked
package io.ringway.internal.device.ucx;

import org.jspecify.annotations.NullMarked;
