/** Ringway's channels and their socket adaptors. Each wraps one of the JDK's. */
@NullMarked
package io.ringway.internal.channel;

import org.jspecify.annotations.NullMarked;
