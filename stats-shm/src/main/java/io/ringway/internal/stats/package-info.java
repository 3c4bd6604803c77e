/**
 * What there is to count, in the words that every other package uses: the table of {@link
 * Counter}s, the {@link Reason}s that keep a socket on the kernel, and the identity of a process.
 *
 * <p>A process shows its counts in a shared-memory segment. The packages below are, in order,
 * {@code format}, {@code parser}, {@code unseen}, {@code report}, {@code writer} and {@code
 * runlog}. Each uses only those before it. The writer comes late because a process reads its own
 * segment for its exit report.
 */
@NullMarked
package io.ringway.internal.stats;

import org.jspecify.annotations.NullMarked;
