package io.ringway.internal.device.shm.session;

import io.ringway.internal.config.Setting;
import io.ringway.internal.config.UpgradeMode;
import io.ringway.internal.device.shm.arena.Arena;
import io.ringway.internal.device.shm.arena.ArenaLayout;
import io.ringway.internal.device.shm.arena.OfferTable;
import io.ringway.internal.device.shm.doorbell.PeerDoorbells;
import io.ringway.internal.device.shm.doorbell.ReadyQueues;
import io.ringway.internal.device.shm.session.ControlMessage.Accept;
import io.ringway.internal.device.shm.session.ControlMessage.AddBell;
import io.ringway.internal.device.shm.session.ControlMessage.Offer;
import io.ringway.internal.device.shm.session.ControlMessage.Refuse;
import io.ringway.internal.device.shm.session.ControlMessage.RemoveBell;
import io.ringway.internal.os.Linux;
import io.ringway.internal.service.Services;
import java.io.IOException;
import java.net.ProtocolException;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/**
 * What two processes keep between them: a control socket, whose end is the news of the peer's
 * death, and their arena. It runs on the service thread, except where a method says so.
 */
public final class Session implements SlotHost, ControlChannel.Listener {
  /** Giving back a link's pages takes some 15 µs, and the service thread has more urgent work. */
  private static final int TRIMS_PER_TICK = 128;

  /** The control socket, the arena's memfd, and the eventfd of each service thread. */
  private static final int DESCRIPTORS = 4;

  private final Sessions sessions;
  private final DescriptorBudget descriptors;
  private final Linux linux;
  private final ControlChannel channel;
  private final Arena arena;
  private final Slots slots;
  private final ReadyQueues readyQueues;
  private final PeerDoorbells peerDoorbells;
  private final OwnDoorbells ownDoorbells;
  private final int serviceEventFd;
  private final AtomicInteger trimsLeft = new AtomicInteger();
  private final AtomicBoolean reclaimDue = new AtomicBoolean();
  private final AtomicLong generations;

  private volatile boolean over;
  private int ticks;
  private int peerDoorbellsPaidFor;

  /** On success the session has taken over the channel, and the caller must {@link #start} it. */
  Session(
      Sessions sessions, ControlChannel channel, int memoryFd, ArenaLayout layout, boolean leader)
      throws IOException {
    this.sessions = sessions;
    this.channel = channel;
    linux = sessions.linux();
    descriptors = sessions.descriptors();
    generations = new AtomicLong(linux.randomLong());
    arena = new Arena(linux, memoryFd, layout, leader);
    slots = new Slots(arena, services().budget());
    readyQueues = arena.ownQueues();
    peerDoorbells = new PeerDoorbells(linux, arena.peersQueues());
    ownDoorbells = new OwnDoorbells(linux, descriptors, readyQueues, arena.peersQueues());
    try {
      serviceEventFd = takeDescriptors();
    } catch (IOException e) {
      arena.unmap();
      throw e;
    }
    readyQueues.plantCanary();
    if (services().settings().get(Setting.UPGRADE) != UpgradeMode.EAGER) {
      readyQueues.showThatOwnerMeetsInArena();
    }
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

  @Override
  public Arena arena() {
    return arena;
  }

  @Override
  public Slots slots() {
    return slots;
  }

  /** Any thread may ask. */
  public long nextGeneration() {
    return OfferTable.asGeneration(generations.incrementAndGet());
  }

  /** Whether one more lane towards the peer could grow. Any thread may ask. */
  public boolean hasRoomForRing() {
    return services().budget().hasRoomFor(arena.peersShape().ringBytes());
  }

  /**
   * Turns down an offer that came over the control socket, and lets the peer have its slot back.
   */
  public void refuse(Offer offer, Refusal refusal) {
    arena.markLetGo(offer.slot(), offer.ticket());
    channel.send(new Refuse(offer.ticket(), refusal));
  }

  @Override
  public void tidyUp(Runnable task) {
    services().loop().soon(task);
    if (!reclaimDue.getAndSet(true)) {
      services().loop().soon(this::reclaim);
    }
  }

  private void reclaim() {
    reclaimDue.set(false);
    slots.reclaim();
  }

  @Override
  public int takeDoorbellId() {
    if (!slots.retain()) {
      return NO_DOORBELL;
    }
    int doorbellId = ownDoorbells.takeId();
    if (doorbellId == NO_DOORBELL) {
      services().loop().execute(slots::release);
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
    slots.release();
  }

  private void tellOfDoorbells() {
    if (!over) {
      ownDoorbells.tell(channel);
    }
  }

  /** The service thread always counts as asleep: it asks for the next signal before it collects. */
  private void collectEvents() {
    linux.drainEventFd(serviceEventFd);
    readyQueues.prepareToSleep(ReadyQueues.SERVICE_DOORBELL);
    if (!readyQueues.collect(ReadyQueues.SERVICE_DOORBELL, this::passOnEvent)) {
      slots.owners().forEach(SlotOwner::onEvent);
    }
    tellOfDoorbells(); // The peer is running, and may have rung here for want of one of them.
  }

  private void passOnEvent(int slot) {
    SlotOwner link = slots.ownerOf(slot);
    if (link != null) {
      link.onEvent();
    }
  }

  void onTick() {
    if (!over && !readyQueues.isIntact()) {
      onFailure(new ProtocolException("the shared ready queues were overwritten"));
    }
    if (services().loop().mayHaveLostWork()) {
      if (!over) {
        collectEvents();
      }
      slots.owners().forEach(SlotOwner::onEvent);
    }
    trimsLeft.set(TRIMS_PER_TICK);
    List<SlotOwner> owners = slots.owners();
    Collections.rotate(owners, -TRIMS_PER_TICK * ticks++); // So that every lane gets its turn.
    owners.forEach(SlotOwner::onTick);
    slots.reclaim();
    slots.trim();
  }

  @Override
  public boolean takeTurnToTrim() {
    return trimsLeft.getAndDecrement() > 0;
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
    slots.end(SlotOwner::onPeerDied);
    end(Refusal.FAILED);
  }

  /** The peer will take the socket's end for our death, so the links must say otherwise first. */
  @Override
  public void onFailure(IOException cause) {
    if (cause instanceof ProtocolException) {
      channel.noteError(null, "protocol_error", cause.getMessage());
    }
    if (!slots.owners().isEmpty()) {
      services().log().warn("reset every link with one peer: " + cause.getMessage());
    }
    slots.end(SlotOwner::onSessionDropped);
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
    arena.closeFile();
    sessions.sessionEnded(this, refusal);
    slots.release();
  }

  /** Whether no link is left to look after, and none can come. */
  boolean isFinished() {
    return slots.isFinished();
  }
}
