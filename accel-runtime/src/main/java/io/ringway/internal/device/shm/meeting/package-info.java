/**
 * How the two ends of a TCP connection find each other on one host. Within a network namespace they
 * meet by name, and between namespaces through the rendezvous folder. Either way a {@code
 * Handshake} follows. Processes that have met before skip all that, and meet in their arena.
 */
@NullMarked
package io.ringway.internal.device.shm.meeting;

import org.jspecify.annotations.NullMarked;
