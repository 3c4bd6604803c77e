package io.ringway.internal.os;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;

/**
 * A JVM that cannot make a mapping aborts. So Ringway holds at most half of {@code
 * vm.max_map_count}, and makes none in the last quarter, whoever has used the rest. Any thread may
 * call it.
 */
public final class MappingBudget {
  private static final int USUAL_LIMIT = 65_530;
  private static final long LEAST_NANOS_BETWEEN_COUNTS = 1_000_000_000;

  /** Counting takes longer the more mappings there are, and may use a hundredth of the time. */
  private static final int REST_PER_COUNT = 100;

  /** The refusal of one more mapping. */
  public static final class ExhaustedException extends IOException {
    private static final long serialVersionUID = 1;

    ExhaustedException(long mappings, long limit) {
      super("The process has " + mappings + " mappings, and vm.max_map_count is " + limit);
    }
  }

  private long limit = USUAL_LIMIT;
  private long own;
  private long others;
  private long nextCountNanos = System.nanoTime();

  public synchronized void take() throws ExhaustedException {
    long now = System.nanoTime();
    if (now - nextCountNanos >= 0) {
      recount(now);
    }
    if (own >= limit / 2 || own + others >= limit - limit / 4) {
      throw new ExhaustedException(own + others, limit);
    }
    own++;
  }

  /** For the few mappings that follow from one that was granted. */
  public synchronized void count() {
    own++;
  }

  public synchronized void release() {
    own--;
  }

  private void recount(long startNanos) {
    try {
      others = Math.max(0, countMappings() - own);
      limit = readLimit();
    } catch (IOException | NumberFormatException | SecurityException hiddenOrOutOfDescriptors) {
      // The last figures stand.
    }
    long rest = REST_PER_COUNT * (System.nanoTime() - startNanos);
    nextCountNanos = startNanos + Math.max(rest, LEAST_NANOS_BETWEEN_COUNTS);
  }

  private static long readLimit() throws IOException {
    try (InputStream in = new FileInputStream("/proc/sys/vm/max_map_count")) {
      byte[] text = new byte[32];
      int length = Math.max(0, in.read(text)); // A sysctl gives its number to the first read alone.
      return Long.parseLong(new String(text, 0, length, StandardCharsets.US_ASCII).trim());
    }
  }

  private static long countMappings() throws IOException {
    try (InputStream in = new FileInputStream("/proc/self/maps")) {
      byte[] text = new byte[8192];
      long lines = 0;
      for (int length = in.read(text); length > 0; length = in.read(text)) {
        for (int i = 0; i < length; i++) {
          lines += text[i] == '\n' ? 1 : 0;
        }
      }
      return lines;
    }
  }
}
