package io.ringway.internal.device.shm.stream;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import io.ringway.internal.device.shm.doorbell.ReadyQueues;
import io.ringway.internal.waiting.StressLock;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.II_Result;
import org.openjdk.jcstress.infra.results.ZZ_Result;

/** Races between the two ends of a lane, in its page. */
public final class LaneCases {
  private static final byte[] SEVENS = new byte[300];

  static {
    Arrays.fill(SEVENS, (byte) 7);
  }

  private LaneCases() {}

  private static void write(StressLane lane, int length) {
    if (!lane.writer.tryWrite(ByteBuffer.wrap(SEVENS, 0, length))) {
      throw new AssertionError("an empty lane took no message of " + length + " bytes");
    }
  }

  /** Gives the count that a read returned, and how many of its bytes were the writer's. */
  private static void read(StressLane lane, ByteBuffer target, II_Result result) {
    result.r1 = lane.reader.tryRead(target);
    for (int i = 0; i < target.capacity(); i++) {
      result.r2 += target.get(i) == 7 ? 1 : 0;
    }
  }

  @JCStressTest
  @State
  @Outcome(id = "0, 0", expect = ACCEPTABLE, desc = "not published yet")
  @Outcome(id = "100, 100", expect = ACCEPTABLE, desc = "the whole message")
  @Outcome(expect = FORBIDDEN, desc = "a tail ahead of the entry's two cache lines")
  public static class PublishInline {
    private final StressLane lane = new StressLane();
    private final ByteBuffer target = ByteBuffer.allocate(100);

    @Actor
    public void writer() {
      write(lane, 100);
    }

    @Actor
    public void reader(II_Result result) {
      read(lane, target, result);
    }
  }

  @JCStressTest
  @State
  @Outcome(id = "0, 0", expect = ACCEPTABLE, desc = "not published yet")
  @Outcome(id = "300, 300", expect = ACCEPTABLE, desc = "the whole message")
  @Outcome(expect = FORBIDDEN, desc = "a part of a message")
  public static class PublishSeveralEntries {
    private final StressLane lane = new StressLane();
    private final ByteBuffer target = ByteBuffer.allocate(300);

    @Actor
    public void writer() {
      write(lane, 300);
    }

    @Actor
    public void reader(II_Result result) {
      read(lane, target, result);
    }
  }

  @JCStressTest
  @State
  @Outcome(id = "false, false", expect = FORBIDDEN, desc = "the reader sleeps and nobody rings")
  @Outcome(expect = ACCEPTABLE)
  public static class DataArmAgainstQuickWrite {
    private final StressLane lane = new StressLane();
    private final StressLock lock = new StressLock();

    public DataArmAgainstQuickWrite() {
      lock.enterQuickly();
    }

    @Actor
    public void writer(ZZ_Result result) {
      write(lane, 8);
      result.r1 = lock.leaveQuickly(lane.writer::isPeerArmed);
    }

    @Actor
    public void reader(ZZ_Result result) {
      lane.dataArm.arm(ReadyQueues.SERVICE_DOORBELL);
      result.r2 = lane.reader.isReadable();
    }
  }

  @JCStressTest
  @State
  @Outcome(id = "false, false", expect = FORBIDDEN, desc = "the writer sleeps and nobody rings")
  @Outcome(expect = ACCEPTABLE)
  public static class SpaceArmAgainstQuickRead {
    private final StressLane lane = new StressLane();
    private final StressLock lock = new StressLock();
    private final ByteBuffer target = ByteBuffer.allocate(8);

    public SpaceArmAgainstQuickRead() {
      write(lane, 8);
      lock.enterQuickly();
    }

    @Actor
    public void reader(ZZ_Result result) {
      lane.reader.tryRead(target);
      result.r1 = lock.leaveQuickly(lane.reader::isPeerArmed);
    }

    @Actor
    public void writer(ZZ_Result result) {
      lane.spaceArm.arm(ReadyQueues.SERVICE_DOORBELL);
      result.r2 = lane.writer.undeliveredBytes() == 0;
    }
  }
}
