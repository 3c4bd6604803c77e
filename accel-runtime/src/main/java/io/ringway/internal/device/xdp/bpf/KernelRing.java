package io.ringway.internal.device.xdp.bpf;

import io.ringway.internal.os.XdpSocket;
import io.ringway.internal.ring.FailedCompletion;
import io.ringway.internal.ring.Ordered;
import io.ringway.internal.ring.WorkRequest;
import java.nio.ByteBuffer;

/**
 * One of an AF_XDP socket's rings. Positions are ints that wrap. Each side stores its own with
 * release, after it has written or read the entries, and loads the other's with acquire.
 */
public final class KernelRing {
  private static final int NEED_WAKEUP = 1;
  private static final int DESCRIPTOR_BYTES = 16;

  private final ByteBuffer memory;
  private final XdpSocket.Ring layout;
  private final int entryBytes;

  private KernelRing(XdpSocket.Ring layout, int entryBytes) {
    this.memory = layout.memory();
    this.layout = layout;
    this.entryBytes = entryBytes;
  }

  /** A receive or send ring, whose entries are a frame's address and its length. */
  public static KernelRing ofDescriptors(XdpSocket.Ring layout) {
    return new KernelRing(layout, DESCRIPTOR_BYTES);
  }

  /** A fill or completion ring. */
  public static KernelRing ofAddresses(XdpSocket.Ring layout) {
    return new KernelRing(layout, Long.BYTES);
  }

  public int depth() {
    return layout.depth();
  }

  public int producedAcquire() {
    return Ordered.getIntAcquire(memory, layout.producer());
  }

  public int consumedAcquire() {
    return Ordered.getIntAcquire(memory, layout.consumer());
  }

  public void produceRelease(int position) {
    Ordered.putIntRelease(memory, layout.producer(), position);
  }

  public void consumeRelease(int position) {
    Ordered.putIntRelease(memory, layout.consumer(), position);
  }

  /** Whether the kernel looks at this ring only when a system call tells it to. */
  public boolean needsWakeup() {
    return (Ordered.getIntAcquire(memory, layout.flags()) & NEED_WAKEUP) != 0;
  }

  public long address(int position) {
    return memory.getLong(entry(position));
  }

  public int length(int position) {
    return memory.getInt(entry(position) + Long.BYTES);
  }

  public void putAddress(int position, long address) {
    memory.putLong(entry(position), address);
  }

  public void putLength(int position, int length) {
    memory.putInt(entry(position) + Long.BYTES, length);
  }

  /** Entries of a ring of descriptors as a failed request, with the first one's frame. */
  public FailedCompletion blame(
      String queue, int position, int count, ByteBuffer frames, String fields) {
    ByteBuffer entries = memory.slice(layout.entries(), layout.depth() * entryBytes);
    WorkRequest request = new WorkRequest(queue, entries, entryBytes, position, count);
    if (count <= 0) {
      return new FailedCompletion(fields, request, frames.slice(0, 0));
    }
    long address = address(position);
    int length = length(position);
    boolean inside = address >= 0 && length >= 0 && address <= frames.capacity() - length;
    return new FailedCompletion(
        fields + " frame=" + length + " bytes at 0x" + Long.toHexString(address),
        request,
        inside ? frames.slice((int) address, length) : frames.slice(0, 0));
  }

  private int entry(int position) {
    return layout.entries() + (position & (layout.depth() - 1)) * entryBytes;
  }
}
