package io.ringway.benchmarks.workload;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;
import java.util.concurrent.TimeUnit;
import org.HdrHistogram.Histogram;

/**
 * What a client saw during one load.
 *
 * @param sent messages or requests sent
 * @param delivered those known to have arrived; fewer than sent only for datagrams
 * @param payloadBytes payload delivered, both directions together
 * @param allocatedBytes heap allocated by the measuring thread
 * @param latency round trips in nanoseconds; empty for one-way traffic
 */
public record Result(
    long sent,
    long delivered,
    long payloadBytes,
    long nanos,
    long allocatedBytes,
    Histogram latency) {
  private static final long LONGEST_NANOS = TimeUnit.HOURS.toNanos(1);

  public static Histogram newHistogram() {
    return new Histogram(LONGEST_NANOS, 3);
  }

  public static Result oneWay(long sent, long delivered, long payloadBytes, long nanos) {
    return new Result(sent, delivered, payloadBytes, nanos, 0, newHistogram());
  }

  public double messagesPerSecond() {
    return delivered * 1e9 / nanos;
  }

  public double bytesPerSecond() {
    return payloadBytes * 1e9 / nanos;
  }

  /** The result of this load and another that ran at the same time. */
  public Result alongside(Result other) {
    return plus(other, Math.max(nanos, other.nanos));
  }

  /** The result of this load and another that ran later. */
  public Result then(Result other) {
    return plus(other, nanos + other.nanos);
  }

  private Result plus(Result other, long totalNanos) {
    Histogram both = latency.copy();
    both.add(other.latency);
    return new Result(
        sent + other.sent,
        delivered + other.delivered,
        payloadBytes + other.payloadBytes,
        totalNanos,
        allocatedBytes + other.allocatedBytes,
        both);
  }

  String encode() {
    ByteBuffer bytes = ByteBuffer.allocate(5 * Long.BYTES + latency.getNeededByteBufferCapacity());
    bytes
        .putLong(sent)
        .putLong(delivered)
        .putLong(payloadBytes)
        .putLong(nanos)
        .putLong(allocatedBytes);
    int length = latency.encodeIntoByteBuffer(bytes.slice());
    return Base64.getEncoder()
        .encodeToString(Arrays.copyOf(bytes.array(), bytes.position() + length));
  }

  public static Result decode(String text) {
    ByteBuffer bytes = ByteBuffer.wrap(Base64.getDecoder().decode(text));
    return new Result(
        bytes.getLong(),
        bytes.getLong(),
        bytes.getLong(),
        bytes.getLong(),
        bytes.getLong(),
        Histogram.decodeFromByteBuffer(bytes.slice(), LONGEST_NANOS));
  }
}
