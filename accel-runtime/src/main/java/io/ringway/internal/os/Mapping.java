package io.ringway.internal.os;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Objects;

/** Shared memory, mapped for reading and writing until {@link #unmap}. */
public final class Mapping {
  /** The kernel's side of a mapping. */
  public interface Pages {
    int pageSize();

    void discard(long address, int length);

    void unmap(long address, int length);
  }

  private final ByteBuffer buffer;
  private final long address;
  private final Pages pages;
  private boolean unmapped;

  public Mapping(ByteBuffer buffer, long address, Pages pages) {
    this.buffer = buffer.order(ByteOrder.nativeOrder());
    this.address = address;
    this.pages = pages;
  }

  /** Direct, and in native byte order. Touching it after {@link #unmap} crashes the JVM. */
  public ByteBuffer buffer() {
    return buffer;
  }

  public long address() {
    return address;
  }

  /**
   * Gives the pages that lie wholly inside the range back to the kernel. They then read as zeros,
   * in every process.
   */
  public synchronized void discard(int offset, int length) {
    Objects.checkFromIndexSize(offset, length, buffer.capacity());
    long pageMask = -pages.pageSize();
    long start = (address + offset + ~pageMask) & pageMask;
    long end = (address + offset + length) & pageMask;
    if (!unmapped && start < end) {
      pages.discard(start, (int) (end - start));
    }
  }

  /** A second call does nothing. */
  public synchronized void unmap() {
    if (!unmapped) {
      unmapped = true;
      pages.unmap(address, buffer.capacity());
    }
  }
}
