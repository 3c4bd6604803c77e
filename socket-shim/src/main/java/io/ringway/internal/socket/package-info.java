/** {@link java.net.Socket} and {@link java.net.ServerSocket} on Ringway's channels. */
@NullMarked
package io.ringway.internal.socket;

import org.jspecify.annotations.NullMarked;
