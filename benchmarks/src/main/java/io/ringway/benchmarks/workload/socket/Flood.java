package io.ringway.benchmarks.workload.socket;

import io.ringway.benchmarks.workload.Client;
import io.ringway.benchmarks.workload.Load;
import io.ringway.benchmarks.workload.Meter;
import io.ringway.benchmarks.workload.Result;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.util.concurrent.locks.LockSupport;

/** One-way datagrams. Only those that the server has counted are called delivered. */
final class Flood implements Client {
  static final int QUESTION_BYTES = Long.BYTES + 1;
  private static final long RETRY_NANOS = 1_000_000;

  private final DatagramChannel channel;
  private final int size;
  private final Meter.Step write;
  private final ByteBuffer question = Messages.of(QUESTION_BYTES, Messages.COUNT);
  private final ByteBuffer answer = ByteBuffer.allocateDirect(2 * Long.BYTES);
  private long questionNumber;

  Flood(DatagramChannel channel, int size, Meter.Step write) {
    this.channel = channel;
    this.size = size;
    this.write = write;
  }

  @Override
  public Result run(Load load) throws Exception {
    long before = askForCount();
    long start = System.nanoTime();
    long sent = Meter.writes(load, write);
    long delivered = askForCount() - before;
    return Result.oneWay(sent, delivered, delivered * size, System.nanoTime() - start);
  }

  /** A question may be dropped like any datagram, so it is numbered and asked until answered. */
  private long askForCount() throws IOException {
    boolean blocking = channel.isBlocking();
    channel.configureBlocking(false);
    question.putLong(0, ++questionNumber);
    do {
      channel.write(question.clear());
      LockSupport.parkNanos(RETRY_NANOS);
    } while (!answered());
    channel.configureBlocking(blocking);
    return answer.getLong(Long.BYTES);
  }

  private boolean answered() throws IOException {
    while (channel.read(answer.clear()) > 0) {
      if (answer.getLong(0) == questionNumber) {
        return true;
      }
    }
    return false;
  }
}
