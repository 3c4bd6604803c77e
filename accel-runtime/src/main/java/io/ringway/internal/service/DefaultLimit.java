package io.ringway.internal.service;

import com.sun.management.OperatingSystemMXBean;
import io.ringway.internal.os.Linux;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.concurrent.Callable;

/** The memory limit of a process that has set none. */
final class DefaultLimit implements Callable<Long> {
  /**
   * What the limit is at least, where the memory is no less than 64 MiB and the heap fits in it.
   * The cap is for a heap that does not.
   */
  static long atLeast(long heapBytes) {
    return Math.max(1 << 20, Math.min(heapBytes / 64, 16 << 20));
  }

  /** Takes tens of milliseconds, and opens files. Fails only for a lack of descriptors. */
  @Override
  public Long call() throws IOException {
    long heapBytes = Runtime.getRuntime().maxMemory();
    if (ModuleLayer.boot().findModule("jdk.management").isPresent()) {
      try {
        Linux.requireSpareDescriptors();
        var system = (OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
        return of(system.getTotalMemorySize(), heapBytes);
      } catch (RuntimeException | LinkageError | InternalError withheldOrUnreadable) {
        // The estimate below serves.
      }
    }
    // The runtime cannot say, but the default heap is a quarter of the same figure.
    return of(heapBytes * 4, heapBytes);
  }

  /**
   * A third of what the heap leaves, since the JVM needs memory beside it too. A heap that is
   * allowed everything is seldom full, so a little is always granted.
   */
  static long of(long totalBytes, long heapBytes) {
    return Math.max(totalBytes / 64, Math.min(totalBytes / 4, (totalBytes - heapBytes) / 3));
  }
}
