/**
 * A process's own side of its segment. {@code Stats} hands out a slot to each thing that counts.
 */
@NullMarked
package io.ringway.internal.stats.writer;

import org.jspecify.annotations.NullMarked;
