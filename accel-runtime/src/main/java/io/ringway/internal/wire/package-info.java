/**
 * Ethernet, IPv4 and UDP headers, read from and written to big-endian buffers. An IPv4 address is
 * an int and a MAC address the low 48 bits of a long, both with their first byte highest. Nothing
 * here makes a native call, and nothing on a packet's path allocates.
 */
@NullMarked
package io.ringway.internal.wire;

import org.jspecify.annotations.NullMarked;
