package io.ringway.internal.device.shm;

import io.ringway.internal.device.shm.ControlMessage.Accept;
import io.ringway.internal.device.shm.ControlMessage.AddBell;
import io.ringway.internal.device.shm.ControlMessage.Offer;
import io.ringway.internal.device.shm.ControlMessage.Refuse;
import io.ringway.internal.device.shm.ControlMessage.RemoveBell;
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
 * death, and their bell boards. It runs on the service thread, except where a method says so.
 */
final class Session implements SlotHost, ControlChannel.Listener {
  static final int MEMORY_BYTES = 2 * BellBoard.BYTES;

  /** Giving back a link's pages takes some 15 µs, and the service thread has more urgent work. */
  private static final int TRIMS_PER_TICK = 128;

  private final ShmDevice device;
  private final Linux linux;
  private final ControlChannel channel;
  private final Mapping mapping;
  private final BellBoard board;
  private final PeerBells peerBells;
  private final int relayFd;
  private final Map<Integer, Tenant> links = new HashMap<>();
  private final BitSet slots = new BitSet();

  /** The session itself, each slot and each bell keep the boards mapped. */
  private final RefCount references = new RefCount();

  // Guarded by the bit set.
  private final BitSet bellIndexes = new BitSet();
  private int bellGeneration = 1;

  private volatile boolean over;
  private int trimsLeft;

  /** On success the session has taken over the channel, and the caller must {@link #start} it. */
  Session(ShmDevice device, ControlChannel channel, int memoryFd, boolean leader)
      throws IOException {
    this.device = device;
    this.channel = channel;
    linux = device.linux();
    mapping = linux.map(memoryFd, MEMORY_BYTES);
    board = new BellBoard(mapping.buffer(), leader ? 0 : BellBoard.BYTES);
    peerBells = new PeerBells(linux, new BellBoard(mapping.buffer(), leader ? BellBoard.BYTES : 0));
    try {
      relayFd = linux.createEventFd();
    } catch (IOException e) {
      mapping.unmap();
      throw e;
    }
    bellIndexes.set(BellBoard.indexOf(BellBoard.RELAY_TOKEN));
    board.plantCanary();
  }

  void start() throws IOException {
    channel.handOver(this);
    device.sessionStarted(this);
    try {
      services().loop().watch(relayFd, this::relay);
      relay();
      channel.send(new AddBell(BellBoard.RELAY_TOKEN), linux.duplicate(relayFd));
    } catch (IOException e) {
      onFailure(e);
      throw e;
    }
  }

  @Override
  public Services services() {
    return device.services();
  }

  @Override
  public Linux linux() {
    return linux;
  }

  @Override
  public BellBoard board() {
    return board;
  }

  @Override
  public PeerBells peerBells() {
    return peerBells;
  }

  ControlChannel channel() {
    return channel;
  }

  @Override
  public boolean isOver() {
    return over;
  }

  int takeSlot() throws RefusedException {
    int slot = slots.nextClearBit(0);
    if (slot == BellBoard.SLOTS || over || !references.retain()) {
      throw new RefusedException(Refusal.FAILED);
    }
    slots.set(slot);
    return slot;
  }

  void occupy(int slot, Tenant link) {
    links.put(slot, link);
  }

  @Override
  public void releaseSlot(int slot) {
    links.remove(slot);
    slots.clear(slot);
    release();
  }

  @Override
  public int takeBellToken() {
    synchronized (bellIndexes) {
      int index = bellIndexes.nextClearBit(0);
      if (index == BellBoard.BELLS || !references.retain()) {
        return NO_TOKEN;
      }
      bellIndexes.set(index);
      bellGeneration = bellGeneration % (Integer.MAX_VALUE / BellBoard.BELLS) + 1;
      return bellGeneration * BellBoard.BELLS + index;
    }
  }

  @Override
  public void announceBell(int token, int eventFd) {
    services().loop().execute(() -> channel.send(new AddBell(token), eventFd));
  }

  @Override
  public void returnBellToken(int token) {
    services().loop().execute(() -> retireBell(token));
  }

  private void retireBell(int token) {
    channel.send(new RemoveBell(token));
    synchronized (bellIndexes) {
      bellIndexes.clear(BellBoard.indexOf(token));
    }
    release();
  }

  private void release() {
    if (references.release()) {
      mapping.unmap();
    }
  }

  /** The relay always counts as asleep: it asks for the next signal before it collects. */
  private void relay() {
    linux.drainEventFd(relayFd);
    board.prepareToSleep(BellBoard.RELAY_TOKEN, 0);
    board.collect(BellBoard.RELAY_TOKEN, BellBoard.SLOTS, this::relayTo);
  }

  private void relayTo(int slot) {
    Tenant link = links.get(slot);
    if (link != null) {
      link.onEvent();
    }
  }

  void onTick() {
    if (!over && !board.isIntact()) {
      onFailure(new ProtocolException("the shared wake-up bitmaps were overwritten"));
    }
    if (services().loop().mayHaveLostWork()) {
      if (!over) {
        relay();
      }
      links.values().forEach(Tenant::onEvent);
    }
    trimsLeft = TRIMS_PER_TICK;
    links.values().forEach(Tenant::onTick);
  }

  @Override
  public boolean takeTurnToTrim() {
    return trimsLeft-- > 0;
  }

  @Override
  public void onMessage(ControlMessage message, int fd) throws IOException {
    if (message instanceof AddBell bell) {
      addBell(bell.token(), fd);
    } else if (message instanceof RemoveBell bell && bell.token() != BellBoard.RELAY_TOKEN) {
      peerBells.remove(bell.token());
    } else if (message instanceof Offer offer) {
      device.onOffer(this, offer, fd);
    } else if (message instanceof Accept accept) {
      device.onAccept(this, accept);
    } else if (message instanceof Refuse refuse) {
      device.onRefuse(this, refuse);
    } else {
      throw new ProtocolException("unexpected " + message);
    }
  }

  private void addBell(int token, int fd) throws IOException {
    try {
      if (fd == ControlChannel.NO_FD) {
        throw new RefusedException(Refusal.DESCRIPTORS);
      }
      if (!linux.isEventFd(fd)) {
        throw new ProtocolException("a bell that is no eventfd");
      }
      peerBells.add(token, linux.duplicate(fd));
    } catch (IOException e) {
      // The relay stands in for any other bell that this process has no descriptor for.
      if (token == BellBoard.RELAY_TOKEN || Refusal.causedBy(e) != Refusal.DESCRIPTORS) {
        throw e;
      }
    }
  }

  @Override
  public void onEnd() {
    links.values().forEach(Tenant::onPeerDied);
    end(Refusal.FAILED);
  }

  /** The peer will take the socket's end for our death, so the links must say otherwise first. */
  @Override
  public void onFailure(IOException cause) {
    if (cause instanceof ProtocolException) {
      channel.noteError(null, "protocol_error", cause.getMessage());
    }
    if (!links.isEmpty()) {
      services().log().warn("reset every link with one peer: " + cause.getMessage());
    }
    links.values().forEach(Tenant::onSessionDropped);
    end(Refusal.causedBy(cause));
  }

  private void end(Refusal refusal) {
    over = true;
    channel.close();
    services().loop().unwatch(relayFd);
    linux.close(relayFd);
    peerBells.close();
    device.sessionEnded(this, refusal);
    release();
  }

  /** Whether no link is left to look after, and none can come. */
  boolean isFinished() {
    return over && links.isEmpty();
  }
}
