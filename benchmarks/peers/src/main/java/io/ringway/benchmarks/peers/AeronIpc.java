package io.ringway.benchmarks.peers;

import io.aeron.Aeron;
import io.aeron.ExclusivePublication;
import io.aeron.Image;
import io.aeron.Publication;
import io.aeron.Subscription;
import io.aeron.driver.MediaDriver;
import io.aeron.driver.ThreadingMode;
import io.aeron.logbuffer.FragmentHandler;
import io.ringway.benchmarks.workload.Background;
import io.ringway.benchmarks.workload.Client;
import io.ringway.benchmarks.workload.Gate;
import io.ringway.benchmarks.workload.MessagePipe;
import io.ringway.benchmarks.workload.Shape;
import io.ringway.benchmarks.workload.Workload;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.agrona.concurrent.IdleStrategy;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * Round trips over Aeron IPC, both ends spinning, with the media driver in the server's process.
 */
public final class AeronIpc implements Workload {
  /** Terms small enough to stay in cache, and touched before use. */
  private static final String CHANNEL = "aeron:ipc?term-length=4m|sparse=false";

  private static final int PING = 1;
  private static final int PONG = 2;

  @Override
  public String serve(Shape shape, Path scratch, Gate gate) {
    String folder = scratch.resolve("aeron").toString();
    MediaDriver.launch(
        new MediaDriver.Context()
            .aeronDirectoryName(folder)
            .threadingMode(ThreadingMode.SHARED)
            .sharedIdleStrategy(new Napping(gate)));
    Background.start("server", () -> new End(folder, PING, PONG, shape.size(), gate).echoForever());
    return folder;
  }

  @Override
  public Client connect(Shape shape, Path scratch, String folder) {
    End end = new End(folder, PONG, PING, shape.size(), new Gate());
    return end.roundTrips(shape.size());
  }

  private static final class End implements MessagePipe {
    private final ExclusivePublication publication;
    private final Image image;
    private final UnsafeBuffer message;
    private final FragmentHandler copyOut;
    private final Gate gate;

    End(String folder, int in, int out, int size, Gate gate) {
      Aeron aeron =
          Aeron.connect(new Aeron.Context().aeronDirectoryName(folder).preTouchMappedMemory(true));
      Subscription subscription = aeron.addSubscription(CHANNEL, in);
      publication = aeron.addExclusivePublication(CHANNEL, out);
      while (!subscription.isConnected() || !publication.isConnected()) {
        LockSupport.parkNanos(1_000_000);
      }
      image = subscription.imageAtIndex(0);
      UnsafeBuffer message = new UnsafeBuffer(ByteBuffer.allocateDirect(size));
      copyOut = (buffer, offset, length, header) -> message.putBytes(0, buffer, offset, length);
      this.message = message;
      this.gate = gate;
    }

    @Override
    public void send() throws IOException {
      long position;
      while ((position = publication.offer(message)) < 0) {
        if (position == Publication.CLOSED || position == Publication.MAX_POSITION_EXCEEDED) {
          throw new IOException("Aeron refused a message: " + Publication.errorString(position));
        }
        gate.idle();
      }
    }

    @Override
    public void receive() {
      while (image.poll(copyOut, 1) == 0) {
        gate.idle();
      }
    }
  }

  /**
   * The driver is off the data path. It must take no core from the ends, or from other contenders.
   */
  private record Napping(Gate gate) implements IdleStrategy {
    @Override
    public void idle(int workCount) {
      idle();
    }

    @Override
    public void idle() {
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(gate.isOpen() ? 1 : 20));
    }

    @Override
    public void reset() {}
  }
}
