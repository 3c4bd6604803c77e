/**
 * A process's own side of its segment. {@link Stats} hands out a {@link Slot} to each thing that
 * counts.
 *
 * <p>Memory ordering: a counter is an aligned 64-bit word with one writer, stored and loaded
 * plainly, so a reader sees a recent value and never a torn one. Everything else is written under
 * the {@link Ledger}'s lock and published by a release fence followed by one store (the version, a
 * region's used count, a slot's sequence), which the reader loads before an acquire fence. Fences
 * stand in for VarHandles because linking those would delay a program's first connect.
 */
@NullMarked
package io.ringway.internal.stats.writer;

import org.jspecify.annotations.NullMarked;
