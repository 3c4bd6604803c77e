/** The bindings for interfaces, routes, BPF and AF_XDP. */
@NullMarked
package io.ringway.internal.os.jnr.net;

import org.jspecify.annotations.NullMarked;
