/**
 * What Ringway shares with the kernel: the XDP program and the keys of its map, the frames and the
 * rings of an AF_XDP socket, and the report of a frame that failed in one of those rings.
 */
@NullMarked
package io.ringway.internal.device.xdp.bpf;

import org.jspecify.annotations.NullMarked;
