package io.ringway.internal.device.shm.stream;

import static java.nio.channels.SelectionKey.OP_READ;
import static java.nio.channels.SelectionKey.OP_WRITE;

import io.ringway.internal.device.shm.arena.Arena;
import io.ringway.internal.device.shm.arena.Place;
import io.ringway.internal.device.shm.doorbell.ArmWord;
import io.ringway.internal.device.shm.doorbell.ReadyQueues;
import io.ringway.internal.device.shm.doorbell.SelectorArm;
import io.ringway.internal.device.shm.session.SlotHost;
import io.ringway.internal.ring.CorruptRingException;
import io.ringway.internal.spi.Buffers;
import io.ringway.internal.spi.Connection;
import io.ringway.internal.spi.QuickReader;
import io.ringway.internal.spi.QuickWriter;
import io.ringway.internal.stats.DataPath;
import io.ringway.internal.waiting.Arm;
import io.ringway.internal.waiting.Doorbells;
import io.ringway.internal.waiting.Watch;
import java.nio.ByteBuffer;
import java.util.function.BooleanSupplier;

/** One end of a link in shared memory: its switches, reads, writes and waits. */
public final class ShmLink extends LinkLife {
  private final SwitchReader switchIn;
  private final SwitchWriter switchOut;
  private final ByteBuffer[] single = new ByteBuffer[1];

  private ShmLink(SlotHost session, Connection connection, Lane in, Lane out) {
    super(session, connection, in, out);
    switchIn = new SwitchReader(in, reader);
    switchOut = new SwitchWriter(out);
  }

  /** Gives the connection a link in a place that this process has chosen or joined. */
  public static void attach(SlotHost session, Connection connection, Place place) {
    Arena arena = session.arena();
    Lane in = Lane.readBy(arena.isLeader(), place, arena.layout());
    ShmLink link = new ShmLink(session, connection, in, outbound(session, place));
    session.slots().occupy(place.slot(), link);
    if (!connection.attach(link)) {
      link.announceSwitch(NEVER);
      link.release();
    }
  }

  /** Leaves a place with no link. The peer may have one there, and must not wait for this end. */
  public static void abandon(SlotHost session, Place place) {
    new SwitchWriter(outbound(session, place)).announce(NEVER);
    session.slots().letGo(place);
  }

  private static Lane outbound(SlotHost session, Place place) {
    return Lane.readBy(!session.arena().isLeader(), place, session.arena().layout());
  }

  @Override
  public QuickReader quickReader() {
    return reader;
  }

  @Override
  public QuickWriter quickWriter() {
    return writer;
  }

  @Override
  public DataPath path() {
    return DataPath.SHM;
  }

  @Override
  public void inviteSwitch() {
    switchIn.invite();
    peer.raiseEvent();
  }

  @Override
  public void inviteSwitchQuietly() {
    switchIn.invite();
  }

  @Override
  public boolean isSwitchInvited() {
    return switchOut.isInvited() && imposedEnd() == 0 && writer.mayReturn();
  }

  @Override
  public void announceSwitch(long kernelBytes) {
    if (switchOut.announce(kernelBytes)) {
      peer.raiseEvent();
    }
  }

  @Override
  public void passSwitch() {
    switchOut.pass();
    peer.raiseEvent();
  }

  @Override
  public void holdPeerOnKernel(boolean held) {
    switchIn.hold(held);
    peer.raiseEvent();
  }

  @Override
  public boolean isHeldByPeer() {
    return switchOut.isHeld();
  }

  @Override
  public void reportKernelLost() {
    switchIn.reportKernelLost();
    peer.raiseEvent();
  }

  @Override
  public boolean isKernelLost() {
    return switchIn.isKernelLost() || switchOut.isKernelLostAtReader();
  }

  @Override
  public void promiseSwitch(long kernelBytes) {
    switchOut.promise(kernelBytes);
  }

  @Override
  public long promisedKernelBytes() {
    return switchIn.promisedKernelBytes();
  }

  @Override
  public long announcedKernelBytes() {
    int knownEnd = imposedEnd();
    try {
      long announced = switchIn.announcedKernelBytes();
      if (announced != UNDECIDED) {
        return announced;
      }
      if (knownEnd == BROKEN || reader.end() == Lane.BROKEN) {
        return 0; // Switch at once, to a lane that reports the failure.
      }
      return knownEnd == 0 ? UNDECIDED : NEVER;
    } catch (CorruptRingException e) {
      fail(e);
      return 0;
    }
  }

  @Override
  public long beforeKernelRead() {
    long announced = announcedKernelBytes();
    if (announced != UNDECIDED) {
      return announced;
    }
    switchIn.beforeKernelRead();
    return announcedKernelBytes();
  }

  @Override
  public void afterKernelRead() {
    if (switchIn.afterKernelRead()) {
      reader.wakeWriter();
    }
  }

  @Override
  public void reportKernelBytesRead(long total) {
    reader.reportKernelBytesRead(total);
  }

  /** A peer that dies with the ring unread gets a clean end from its kernel, ahead of that news. */
  @Override
  public boolean canKernelOvertakeAnnouncement() {
    return writer.undeliveredBytes() > 0;
  }

  @Override
  public boolean hasPeerReset() {
    return imposedEnd() == RESET && reader.end() == 0;
  }

  @Override
  public boolean leaveIfShortOfMemory() {
    if (!writer.isShortOfMemory()) {
      switchOut.stay();
      return false;
    }
    return tryLeave();
  }

  /** Writes to a link that has failed must go on failing, and the kernel would take them. */
  @Override
  public boolean tryLeave() {
    boolean left = isPeerReading() && switchOut.tryLeave();
    if (left) {
      writer.onLeft();
    }
    return left;
  }

  @Override
  public boolean hasSenderLeft() {
    return reader.hasSenderLeft();
  }

  @Override
  public void followToKernel() {
    reader.followToKernel();
  }

  @Override
  public void setBufferSizes(int sendBytes, int receiveBytes) {
    writer.setSendBuffer(sendBytes);
    reader.setReceiveBuffer(receiveBytes);
  }

  @Override
  public int read(ByteBuffer target) {
    int knownEnd = imposedEnd();
    if (knownEnd == BROKEN) {
      return BROKEN;
    }
    try {
      int read = reader.read(target);
      if (read > 0) {
        return read;
      }
      long end = reader.end();
      boolean left = reader.hasSenderLeft();
      if (end == 0 && !left) {
        return knownEnd;
      }
      // The last bytes may have come in just before either word.
      read = reader.read(target);
      return read > 0 ? read : left ? LEFT : reader.codeFor(end);
    } catch (CorruptRingException e) {
      return fail(e);
    }
  }

  @Override
  public int write(ByteBuffer source) {
    single[0] = source;
    try {
      return (int) write(single, 0, 1);
    } finally {
      single[0] = Buffers.EMPTY;
    }
  }

  @Override
  public long write(ByteBuffer[] sources, int offset, int count) {
    try {
      return isPeerReading() ? writer.write(sources, offset, count) : codeForWrite();
    } catch (CorruptRingException e) {
      return fail(e);
    }
  }

  private int codeForWrite() throws CorruptRingException {
    int state = writer.readerState();
    int code =
        switch (state) {
          case Lane.OPEN -> imposedEnd();
          case Lane.CLOSED -> ENDED;
          case Lane.RESET -> RESET;
          case Lane.BROKEN -> BROKEN;
          default -> throw new CorruptRingException("reader state", state);
        };
    if (imposedEnd() == BROKEN) {
      return BROKEN;
    }
    return code == RESET && (reader.end() & Lane.BROKEN) == Lane.CLOSED ? RESET_AFTER_END : code;
  }

  @Override
  public boolean isReady(int op) {
    return switch (op) {
      case OP_READ -> reader.isReadable();
      case OP_WRITE -> writer.hasRoom() || switchOut.canLeaveAtLast() || !isPeerReading();
      default -> hasInputEnded();
    };
  }

  /** A clean end comes only after the bytes that a sender who has left put into the kernel. */
  private boolean hasInputEnded() {
    long state = reader.end() & Lane.BROKEN;
    return reader.stopped || (state == Lane.CLOSED ? !reader.hasSenderLeft() : state != Lane.OPEN);
  }

  @Override
  public long unreadBytes() {
    return reader.unreadBytes();
  }

  @Override
  public long undeliveredBytes() {
    return writer.undeliveredBytes();
  }

  @Override
  public void setUrgentInline(boolean inline) {
    reader.setUrgentInline(inline);
  }

  @Override
  public boolean isUrgentInlineAtPeer() {
    return writer.isUrgentInline();
  }

  @Override
  public void trim() {
    try {
      writer.trim();
    } catch (CorruptRingException e) {
      fail(e);
    }
  }

  @Override
  public Arm openArm(Doorbells doorbells, Runnable onReady) {
    long dataWord = dataWait.address();
    long spaceWord = spaceWait.address();
    return new SelectorArm(doorbells, session, slot, onReady) {
      @Override
      public void armFor(int ops) {
        if ((ops & (OP_READ | Watch.OP_END)) != 0) {
          arm(dataWord);
        }
        if ((ops & OP_WRITE) != 0) {
          arm(spaceWord);
        }
      }
    };
  }

  @Override
  public void armEvent(int op) {
    waitFor(op).arm(ReadyQueues.SERVICE_DOORBELL);
  }

  @Override
  public void sleep(int op, BooleanSupplier done, long timeoutNanos) {
    waitFor(op).sleep(done, timeoutNanos);
  }

  @Override
  public void wakeSleepers() {
    dataWait.wakeSleeper();
    spaceWait.wakeSleeper();
  }

  private ArmWord waitFor(int op) {
    return op == OP_READ ? dataWait : spaceWait;
  }
}
