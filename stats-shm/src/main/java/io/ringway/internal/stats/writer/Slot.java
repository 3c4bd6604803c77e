package io.ringway.internal.stats.writer;

import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.Scope;
import io.ringway.internal.stats.format.Layout.SlotHeader;
import io.ringway.internal.stats.format.SlotLayout;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The counters of one socket, ring, pool or selector. Each counter has one writer at a time, and
 * none once the slot is closed. Writing takes no lock, allocation or atomic instruction.
 */
public sealed class Slot permits SocketSlot {
  static final int UNLISTED = -1;

  final Ledger ledger;
  final Scope scope;

  /** The place in the segment's table, or {@link #UNLISTED} if the memory is private. */
  final int index;

  final ByteBuffer memory;

  /** Guarded by the ledger. */
  boolean closed;

  Slot(Ledger ledger, Scope scope, int index, ByteBuffer memory) {
    this.ledger = ledger;
    this.scope = scope;
    this.index = index;
    this.memory = memory;
  }

  public final void add(Counter counter, long amount) {
    int offset = valueOffset(counter);
    memory.putLong(offset, memory.getLong(offset) + amount);
  }

  /**
   * The slot's bytes, for a caller that adds to its counters itself, as {@link #add} would. Null if
   * they may move, or if counting takes more than that.
   */
  public @Nullable ByteBuffer plainMemory() {
    return memory.isDirect() ? memory : null;
  }

  public final void set(Counter counter, long value) {
    memory.putLong(valueOffset(counter), base(counter) + value);
  }

  public final long get(Counter counter) {
    return memory.getLong(valueOffset(counter)) - base(counter);
  }

  /**
   * Leaves the counts in the process totals and frees the slot. Any thread, any number of times.
   */
  public final void close() {
    ledger.close(this);
  }

  /** Makes the sequence odd, so that a reader discards what it copies from here on. */
  final void beginChange() {
    memory.putLong(SlotHeader.SEQUENCE, memory.getLong(SlotHeader.SEQUENCE) + 1);
    VarHandle.releaseFence();
  }

  final void endChange() {
    VarHandle.releaseFence();
    memory.putLong(SlotHeader.SEQUENCE, memory.getLong(SlotHeader.SEQUENCE) + 1);
  }

  /** Frees the slot so that its next occupant starts from zero. */
  final void vacate() {
    beginChange();
    memory.putLong(SlotHeader.ID, 0);
    for (Counter counter : SlotLayout.counters(scope)) {
      if (counter.kind() == Counter.Kind.GAUGE) {
        memory.putLong(valueOffset(counter), 0);
      } else {
        memory.putLong(SlotLayout.baseOffset(counter), memory.getLong(valueOffset(counter)));
      }
    }
    endChange();
  }

  private long base(Counter counter) {
    return memory.getLong(SlotLayout.baseOffset(counter));
  }

  private int valueOffset(Counter counter) {
    assert counter.scope() == scope : counter + " is not a counter of a " + scope;
    return SlotLayout.valueOffset(counter);
  }
}
