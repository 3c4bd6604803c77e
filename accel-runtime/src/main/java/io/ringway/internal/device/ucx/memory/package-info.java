/**
 * The native memory in which fabric links queue their bytes. The fabric's lock guards all of it.
 */
@NullMarked
package io.ringway.internal.device.ucx.memory;

import org.jspecify.annotations.NullMarked;
