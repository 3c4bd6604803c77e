/**
 * A TCP connection in shared memory. Each has a page of its session's arena, with a {@code Lane}
 * each way, and {@code ShmLink} reads one and writes the other. Strangers get there by a {@code
 * Handshake}, and processes that know each other through {@code KnownPeers}.
 *
 * <p>A lane's bytes lie in three tiers: inline entries, the full ring, and the backlog. A writer
 * goes back to an earlier tier only once the later ones are read, so the earlier tier's bytes are
 * always the older.
 */
@NullMarked
package io.ringway.internal.device.shm.stream;

import org.jspecify.annotations.NullMarked;
