package io.ringway.internal.device.shm.session;

import io.ringway.internal.device.shm.doorbell.PeerDoorbells;
import io.ringway.internal.device.shm.doorbell.ReadyQueues;
import io.ringway.internal.device.shm.session.ControlMessage.Accept;
import io.ringway.internal.device.shm.session.ControlMessage.AddBell;
import io.ringway.internal.device.shm.session.ControlMessage.Offer;
import io.ringway.internal.device.shm.session.ControlMessage.Refuse;
import io.ringway.internal.device.shm.session.ControlMessage.RemoveBell;
import io.ringway.internal.os.Linux;
import io.ringway.internal.os.Mapping;
import io.ringway.internal.service.Services;
import io.ringway.internal.spi.RefCount;
import java.io.IOException;
import java.net.ProtocolException;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;

/**
 * What two processes keep between them: a control socket, whose end is the news of the peer's
 * death, and their ready queues. It runs on the service thread, except where a method says so.
 */
public final class Session implements SlotHost, ControlChannel.Listener {
  public static final int MEMORY_BYTES = 2 * ReadyQueues.BYTES;

  /** Giving back a link's pages takes some 15 µs, and the service thread has more urgent work. */
  private static final int TRIMS_PER_TICK = 128;

  /** The control socket, and the eventfd of each service thread. */
  private static final int DESCRIPTORS = 3;

  private final Sessions sessions;
  private final DescriptorBudget descriptors;
  private final Linux linux;
  private final ControlChannel channel;
  private final Mapping mapping;
  private final ReadyQueues readyQueues;
  private final PeerDoorbells peerDoorbells;
  private final OwnDoorbells ownDoorbells;
  private final int serviceEventFd;
  private final Map<Integer, SlotOwner> owners = new HashMap<>();
  private final BitSet slots = new BitSet();

  /** The session itself, each slot and each doorbell keep the ready queues mapped. */
  private final RefCount references = new RefCount();

  private volatile boolean over;
  private int trimsLeft;
  private int peerDoorbellsPaidFor;

  /** On success the session has taken over the channel, and the caller must {@link #start} it. */
  Session(Sessions sessions, ControlChannel channel, int memoryFd, boolean leader)
      throws IOException {
    this.sessions = sessions;
    this.channel = channel;
    linux = sessions.linux();
    descriptors = sessions.descriptors();
    mapping = linux.map(memoryFd, MEMORY_BYTES);
    readyQueues = new ReadyQueues(mapping.buffer(), leader ? 0 : ReadyQueues.BYTES);
    ReadyQueues peersQueues = new ReadyQueues(mapping.buffer(), leader ? ReadyQueues.BYTES : 0);
    peerDoorbells = new PeerDoorbells(linux, peersQueues);
    ownDoorbells = new OwnDoorbells(linux, descriptors, readyQueues, peersQueues);
    try {
      serviceEventFd = takeDescriptors();
    } catch (IOException e) {
      mapping.unmap();
      throw e;
    }
    readyQueues.plantCanary();
  }

  /** Returns the service thread's eventfd. */
  private int takeDescriptors() throws IOException {
    descriptors.take(DESCRIPTORS);
    try {
      return linux.createEventFd();
    } catch (IOException e) {
      descriptors.release(DESCRIPTORS);
      throw e;
    }
  }

  void start() throws IOException {
    channel.handOver(this);
    sessions.sessionStarted(this);
    try {
      services().loop().watch(serviceEventFd, this::collectEvents);
      collectEvents();
      channel.send(new AddBell(ReadyQueues.SERVICE_DOORBELL), linux.duplicate(serviceEventFd));
    } catch (IOException e) {
      onFailure(e);
      throw e;
    }
  }

  @Override
  public Services services() {
    return sessions.services();
  }

  @Override
  public Linux linux() {
    return linux;
  }

  @Override
  public ReadyQueues readyQueues() {
    return readyQueues;
  }

  @Override
  public PeerDoorbells peerDoorbells() {
    return peerDoorbells;
  }

  public ControlChannel channel() {
    return channel;
  }

  @Override
  public boolean isOver() {
    return over;
  }

  public int takeSlot() throws RefusedException {
    int slot = slots.nextClearBit(0);
    if (slot == ReadyQueues.SLOTS || over || !references.retain()) {
      throw new RefusedException(Refusal.FAILED);
    }
    slots.set(slot);
    return slot;
  }

  public void occupy(int slot, SlotOwner link) {
    owners.put(slot, link);
  }

  @Override
  public void releaseSlot(int slot) {
    owners.remove(slot);
    slots.clear(slot);
    release();
  }

  @Override
  public int takeDoorbellId() {
    if (!references.retain()) {
      return NO_DOORBELL;
    }
    int doorbellId = ownDoorbells.takeId();
    if (doorbellId == NO_DOORBELL) {
      services().loop().execute(this::release);
    }
    return doorbellId;
  }

  @Override
  public boolean affordEventFd(int doorbellId) {
    return ownDoorbells.affordEventFd(doorbellId);
  }

  @Override
  public void announceDoorbell(int doorbellId, int eventFd) {
    ownDoorbells.add(doorbellId, eventFd);
    services().loop().execute(this::tellOfDoorbells);
  }

  @Override
  public void returnDoorbellId(int doorbellId) {
    ownDoorbells.returnId(doorbellId);
    services().loop().execute(this::onDoorbellReturned);
  }

  private void onDoorbellReturned() {
    tellOfDoorbells();
    release();
  }

  private void tellOfDoorbells() {
    if (!over) {
      ownDoorbells.tell(channel);
    }
  }

  private void release() {
    if (references.release()) {
      mapping.unmap();
    }
  }

  /** The service thread always counts as asleep: it asks for the next signal before it collects. */
  private void collectEvents() {
    linux.drainEventFd(serviceEventFd);
    readyQueues.prepareToSleep(ReadyQueues.SERVICE_DOORBELL, 0);
    readyQueues.collect(ReadyQueues.SERVICE_DOORBELL, ReadyQueues.SLOTS, this::passOnEvent);
    tellOfDoorbells(); // The peer is running, and may have rung here for want of one of them.
  }

  private void passOnEvent(int slot) {
    SlotOwner link = owners.get(slot);
    if (link != null) {
      link.onEvent();
    }
  }

  void onTick() {
    if (!over && !readyQueues.isIntact()) {
      onFailure(new ProtocolException("the shared wake-up bitmaps were overwritten"));
    }
    if (services().loop().mayHaveLostWork()) {
      if (!over) {
        collectEvents();
      }
      owners.values().forEach(SlotOwner::onEvent);
    }
    trimsLeft = TRIMS_PER_TICK;
    owners.values().forEach(SlotOwner::onTick);
  }

  @Override
  public boolean takeTurnToTrim() {
    return trimsLeft-- > 0;
  }

  @Override
  public void onMessage(ControlMessage message, int fd) throws IOException {
    if (message instanceof AddBell added) {
      addDoorbell(added.token(), fd);
    } else if (message instanceof RemoveBell removed
        && removed.token() != ReadyQueues.SERVICE_DOORBELL) {
      peerDoorbells.remove(removed.token());
      refundPeerDoorbells();
    } else if (message instanceof Offer offer) {
      sessions.onOffer(this, offer, fd);
    } else if (message instanceof Accept accept) {
      sessions.onAccept(this, accept);
    } else if (message instanceof Refuse refuse) {
      sessions.onRefuse(this, refuse);
    } else {
      throw new ProtocolException("unexpected " + message);
    }
  }

  private void addDoorbell(int doorbellId, int fd) throws IOException {
    if (doorbellId != ReadyQueues.SERVICE_DOORBELL) {
      readyQueues.countDoorbellHeard();
    }
    try {
      if (fd == ControlChannel.NO_FD) {
        throw new RefusedException(Refusal.DESCRIPTORS);
      }
      if (!linux.isEventFd(fd)) {
        throw new ProtocolException("a bell that is no eventfd");
      }
      if (ReadyQueues.indexOf(doorbellId) != ReadyQueues.indexOf(ReadyQueues.SERVICE_DOORBELL)) {
        if (!descriptors.tryTakeForDoorbell()) {
          return;
        }
        peerDoorbellsPaidFor++;
      }
      peerDoorbells.add(doorbellId, linux.duplicate(fd));
    } catch (IOException e) {
      // The service thread's doorbell stands in for any other that this process has no descriptor
      // for.
      if (doorbellId == ReadyQueues.SERVICE_DOORBELL
          || Refusal.causedBy(e) != Refusal.DESCRIPTORS) {
        throw e;
      }
    } finally {
      refundPeerDoorbells();
    }
  }

  private void refundPeerDoorbells() {
    descriptors.release(peerDoorbellsPaidFor - peerDoorbells.ofSelectors());
    peerDoorbellsPaidFor = peerDoorbells.ofSelectors();
  }

  @Override
  public void onEnd() {
    owners.values().forEach(SlotOwner::onPeerDied);
    end(Refusal.FAILED);
  }

  /** The peer will take the socket's end for our death, so the links must say otherwise first. */
  @Override
  public void onFailure(IOException cause) {
    if (cause instanceof ProtocolException) {
      channel.noteError(null, "protocol_error", cause.getMessage());
    }
    if (!owners.isEmpty()) {
      services().log().warn("reset every link with one peer: " + cause.getMessage());
    }
    owners.values().forEach(SlotOwner::onSessionDropped);
    end(Refusal.causedBy(cause));
  }

  private void end(Refusal refusal) {
    over = true;
    channel.close();
    services().loop().unwatch(serviceEventFd);
    linux.close(serviceEventFd);
    peerDoorbells.close();
    refundPeerDoorbells();
    descriptors.release(DESCRIPTORS);
    sessions.sessionEnded(this, refusal);
    release();
  }

  /** Whether no link is left to look after, and none can come. */
  boolean isFinished() {
    return over && owners.isEmpty();
  }
}
