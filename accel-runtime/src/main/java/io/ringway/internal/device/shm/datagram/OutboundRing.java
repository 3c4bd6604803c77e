package io.ringway.internal.device.shm.datagram;

import io.ringway.internal.device.shm.doorbell.ArmWord;
import io.ringway.internal.device.shm.doorbell.PeerAddress;
import io.ringway.internal.device.shm.session.Session;
import io.ringway.internal.device.shm.session.SlotOwner;
import io.ringway.internal.os.Mapping;
import io.ringway.internal.ring.CorruptRingException;
import io.ringway.internal.ring.CqManager;
import io.ringway.internal.ring.Ordered;
import io.ringway.internal.ring.RingWriter;
import io.ringway.internal.spi.DatagramEndpoint;
import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.DataPath;
import io.ringway.internal.stats.format.Source;
import io.ringway.internal.stats.writer.Slot;
import io.ringway.internal.trace.Heading;
import io.ringway.internal.trace.Payload;
import io.ringway.internal.trace.Tracer;
import java.net.Inet6Address;
import java.nio.ByteBuffer;

/** The sender's end of a ring. It is used and closed under the socket's send lock. */
final class OutboundRing implements SlotOwner {
  private final DatagramRoute route;
  private final DatagramEndpoint socket;
  private final Session session;
  private final int slot;
  private final PeerAddress peer;
  private final int flowTag;
  private final Mapping mapping;
  private final ByteBuffer memory;
  private final RingWriter writer;
  private final ArmWord dataWait;
  private final Slot counters;
  private final int longestPacket;
  private final int partBytes;
  private final int longestDatagram;

  private volatile boolean receiverDied;
  private OutboundState state = OutboundState.UNUSED;
  private long published;
  private long publishedBytes;
  private long dropped;

  /** Takes over the mapping, and its size in the memory budget. */
  OutboundRing(
      DatagramRoute route,
      Session session,
      int slot,
      int peerSlot,
      DatagramLane lane,
      Mapping mapping) {
    this.route = route;
    this.session = session;
    this.slot = slot;
    this.mapping = mapping;
    socket = route.port().socket();
    peer = new PeerAddress(session.peerDoorbells(), peerSlot);
    flowTag = peer.flowTag();
    memory = mapping.buffer();
    writer = new RingWriter(memory, lane.ring());
    dataWait = new ArmWord(session.linux(), mapping, DatagramLane.DATA_ARM);
    String manager = CqManager.nameFor(lane.geometry());
    counters = session.services().stats().openRing(socket.counters(), manager, route.target());
    longestPacket = lane.geometry().maxPacketBytes();
    partBytes = DatagramLane.partBytes(lane.geometry());
    longestDatagram =
        route.target().getAddress() instanceof Inet6Address
            ? DatagramLane.LONGEST_DATAGRAM
            : DatagramLane.LONGEST_IPV4_DATAGRAM;
  }

  /** Returns false if the datagram is the kernel's to send, or to refuse. A drop counts as sent. */
  boolean send(ByteBuffer datagram) {
    int length = datagram.remaining();
    int receiver = Ordered.getIntAcquire(memory, DatagramLane.RECEIVER_STATE);
    if (((receiver != DatagramLane.OPEN || state != OutboundState.IN_USE) && !takeUp(receiver))
        || length > longestDatagram) {
      return false;
    }
    try {
      if (goesWhole(length) ? writeWhole(datagram, length) : writeInParts(datagram, length)) {
        publishedBytes += length;
        Ordered.putLongRelease(memory, DatagramLane.PUBLISHED_BYTES, publishedBytes);
        Ordered.putLongRelease(memory, DatagramLane.PUBLISHED, ++published);
        if (dataWait.isArmedAfterFence() && peer.ring(dataWait)) {
          counters.add(Counter.RING_DOORBELLS, 1);
        }
      } else {
        dropped++;
        writer.drop();
      }
    } catch (CorruptRingException e) {
      counters.add(Counter.RING_ERROR_COMPLETIONS, 1);
      session.services().tracer().errors().report(socket.counters(), Source.of(route.target()), e);
      close();
      return false;
    }
    if (Tracer.isOn()) {
      route.port().trace(Heading.TX, route.target(), Payload.remainingIn(datagram));
    }
    datagram.position(datagram.limit());
    return true;
  }

  /** Returns whether this send may use the ring. */
  private boolean takeUp(int receiver) {
    moveTo(state.onSend(receiver, isSafeToLeave()));
    return !isClosed() && receiver != DatagramLane.WAITING;
  }

  private void moveTo(OutboundState next) {
    if (next == OutboundState.CLOSED) {
      close();
    } else if (next != state) {
      state = next;
      socket.enterPath(DataPath.SHM);
    }
  }

  private boolean isClosed() {
    return state == OutboundState.CLOSED;
  }

  /** Until then a kernel datagram could overtake those in the ring. */
  private boolean isSafeToLeave() {
    return Ordered.getLongAcquire(memory, DatagramLane.DELIVERED) >= published
        || Ordered.getLongAcquire(memory, DatagramLane.CLAIMED) >= published;
  }

  /** Returns whether the ring has closed. */
  boolean leaveIfSafe() {
    if (!isClosed() && isSafeToLeave()) {
      close();
    }
    return isClosed();
  }

  private boolean goesWhole(int length) {
    return length <= partBytes || length <= Math.min(longestPacket, writer.bytesLeftInBuffer());
  }

  private boolean writeWhole(ByteBuffer datagram, int length) throws CorruptRingException {
    int offset = writer.claim(length);
    if (offset == RingWriter.FULL) {
      return false;
    }
    memory.put(offset, datagram, datagram.position(), length);
    writer.commit(length, flowTag);
    return true;
  }

  private boolean writeInParts(ByteBuffer datagram, int length) throws CorruptRingException {
    if (!writer.hasRoomForParts(length, partBytes)) {
      return false;
    }
    for (int done = 0; done < length; ) {
      int part = Math.min(length - done, partBytes);
      memory.put(writer.claim(part), datagram, datagram.position() + done, part);
      done += part;
      writer.commitPart(part, flowTag, done < length);
    }
    return true;
  }

  /** Closes the ring once no send is in progress. Any thread may call it. */
  void retire() {
    socket.betweenSends(this::close);
  }

  private void close() {
    if (isClosed()) {
      return;
    }
    state = OutboundState.CLOSED;
    if (Ordered.getAndSetInt(memory, DatagramLane.SENDER_STATE, DatagramLane.ENDED)
        == DatagramLane.ENDED) {
      countAsLostAllBut(Ordered.getLongAcquire(memory, DatagramLane.SETTLED));
    } else if (receiverDied && receiverState() != DatagramLane.ENDED) {
      countAsLostAllBut(
          Ordered.getLongAcquire(memory, DatagramLane.DELIVERED)
              + Ordered.getLongAcquire(memory, DatagramLane.COUNTED_AS_LOST));
    }
    peer.raiseEvent();
    route.onRingClosed();
    session.services().loop().execute(this::dispose);
  }

  private void countAsLostAllBut(long knownToReceiver) {
    long sent = published + dropped;
    counters.add(Counter.RING_SOFTWARE_DROPS, Math.max(0, Math.min(sent - knownToReceiver, sent)));
  }

  private int receiverState() {
    return Ordered.getIntAcquire(memory, DatagramLane.RECEIVER_STATE);
  }

  private void dispose() {
    route.port().forget(this);
    mapping.unmap();
    session.services().budget().release(memory.capacity());
    counters.close();
    session.slots().giveBack(slot);
  }

  @Override
  public void onEvent() {
    onTick();
  }

  /** An idle sender makes no send that would find the ring revoked. */
  @Override
  public void onTick() {
    review();
  }

  /** Closes the ring if it is due to close. Any thread may call it. */
  void review() {
    socket.betweenSends(this::closeIfDue);
  }

  /** Goes back to the kernel as soon as that is safe. Any thread may call it. */
  void leave() {
    socket.betweenSends(this::beginLeaving);
  }

  private void beginLeaving() {
    if (!isClosed()) {
      DatagramLane.askToLeave(memory);
      closeIfDue();
    }
  }

  private void closeIfDue() {
    if (!isClosed()) {
      moveTo(state.onReview(receiverState(), isSafeToLeave(), route.port().barredBy() != null));
    }
  }

  @Override
  public void onPeerDied() {
    receiverDied = true;
    retire();
  }

  @Override
  public void onSessionDropped() {
    retire();
  }
}
