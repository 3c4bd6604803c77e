/**
 * The TCP connections of a process that Ringway does not carry, measured by the kernel. A reader
 * looks for them when it is asked, so the process pays nothing. The process looks for itself only
 * to write a run log or a full exit report, which no reader could complete once it has gone.
 */
@NullMarked
package io.ringway.internal.stats.unseen;

import org.jspecify.annotations.NullMarked;
