package io.ringway.internal.device.shm.doorbell;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import io.ringway.internal.jdk.RawMemory;
import io.ringway.internal.os.Mapping;
import java.nio.ByteBuffer;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.II_Result;
import org.openjdk.jcstress.infra.results.ZZ_Result;

/** Each case races the product's own classes, and names the outcome that must never happen. */
public final class Cases {
  private Cases() {}

  @JCStressTest
  @State
  @Outcome(id = "-1, -1", expect = ACCEPTABLE, desc = "not published yet")
  @Outcome(id = "4, 42", expect = ACCEPTABLE, desc = "the whole packet")
  @Outcome(expect = FORBIDDEN, desc = "a completion ahead of its length or its payload")
  public static class PublishCqe {
    private final StressRing ring = new StressRing();

    @Actor
    public void writer() {
      ring.send(4, 42);
    }

    @Actor
    public void reader(II_Result result) {
      boolean ready = ring.poll();
      result.r1 = ready ? ring.reader.packetLength() : -1;
      result.r2 = ready ? ring.memory.getInt(ring.reader.packetOffset()) : -1;
    }
  }

  @JCStressTest
  @State
  @Outcome(id = "true, false", expect = FORBIDDEN, desc = "readable, but only a filler waits")
  @Outcome(expect = ACCEPTABLE)
  public static class PublishFiller {
    private final StressRing ring = new StressRing();

    public PublishFiller() {
      ring.send(4, 1);
      ring.poll();
      ring.reader.release();
    }

    @Actor
    public void writer() {
      ring.send(128, 2);
    }

    @Actor
    public void reader(ZZ_Result result) {
      result.r1 = ring.reader.hasPacket();
      result.r2 = ring.poll();
    }
  }

  @JCStressTest
  @State
  @Outcome(id = "false, false", expect = FORBIDDEN, desc = "the reader sleeps and nobody rings")
  @Outcome(expect = ACCEPTABLE)
  public static class ArmThenSleep {
    private final StressRing ring = new StressRing();
    private final ArmWord word =
        new ArmWord(null, new Mapping(ring.memory, RawMemory.addressOf(ring.memory), null), 0);

    @Actor
    public void writer(ZZ_Result result) {
      ring.send(4, 42);
      result.r1 = word.isArmedAfterFence();
    }

    @Actor
    public void reader(ZZ_Result result) {
      word.arm(ReadyQueues.SERVICE_DOORBELL);
      result.r2 = ring.reader.hasPacket();
    }
  }

  @JCStressTest
  @State
  @Outcome(id = "false, true", expect = FORBIDDEN, desc = "the selector sleeps with no signal")
  @Outcome(expect = ACCEPTABLE)
  public static class MarkAgainstSleep {
    private final ReadyQueues readyQueues = new ReadyQueues(ByteBuffer.allocateDirect(512), 0);

    @Actor
    public void ringer(ZZ_Result result) {
      result.r1 = readyQueues.mark(ReadyQueues.SERVICE_DOORBELL, 3);
    }

    @Actor
    public void selector(ZZ_Result result) {
      result.r2 = readyQueues.prepareToSleep(ReadyQueues.SERVICE_DOORBELL);
    }
  }

  @JCStressTest
  @State
  @Outcome(
      id = {"35, 1", "53, 1"},
      expect = ACCEPTABLE,
      desc = "both slots, and one signal")
  @Outcome(expect = FORBIDDEN, desc = "a slot lost or repeated, or not exactly one signal")
  public static class TwoRingers {
    private final ReadyQueues readyQueues = new ReadyQueues(ByteBuffer.allocateDirect(512), 0);
    private boolean firstSignals;
    private boolean secondSignals;

    public TwoRingers() {
      readyQueues.prepareToSleep(ReadyQueues.SERVICE_DOORBELL);
    }

    @Actor
    public void first() {
      firstSignals = readyQueues.mark(ReadyQueues.SERVICE_DOORBELL, 3);
    }

    @Actor
    public void second() {
      secondSignals = readyQueues.mark(ReadyQueues.SERVICE_DOORBELL, 5);
    }

    @Arbiter
    public void selector(II_Result result) {
      readyQueues.collect(ReadyQueues.SERVICE_DOORBELL, slot -> result.r1 = 10 * result.r1 + slot);
      result.r2 = (firstSignals ? 1 : 0) + (secondSignals ? 1 : 0);
    }
  }
}
