package io.ringway.internal.device.shm.session;

import io.ringway.internal.device.shm.arena.Arena;
import io.ringway.internal.device.shm.arena.ArenaLayout;
import io.ringway.internal.device.shm.arena.Place;
import io.ringway.internal.device.shm.doorbell.ReadyQueues;
import io.ringway.internal.service.MemoryBudget;
import io.ringway.internal.spi.RefCount;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Who has which slot of one arena. The leader gives out the even slots and the follower the odd
 * ones, so neither has to ask. A link has the same slot at both ends, and the process that chose it
 * pays for its page, and takes it back once both have let go. Any thread may call any method.
 */
public final class Slots {
  private static final int PAGES_DISCARDED_PER_TICK = 1024;

  private final Arena arena;
  private final MemoryBudget budget;
  private final int ownParity;

  /** The session, each slot in use and each doorbell keep the arena mapped. */
  private final RefCount references = new RefCount();

  // Guarded by this. The sets count this process's own slots, and so have half a slot's number.
  private final BitSet taken = new BitSet();
  private final BitSet freeButResident = new BitSet();
  private final Map<Integer, SlotOwner> owners = new HashMap<>();
  private final List<Place> heldByPeerAlone = new ArrayList<>();
  private @Nullable Consumer<SlotOwner> newsOfEnd;

  public Slots(Arena arena, MemoryBudget budget) {
    this.arena = arena;
    this.budget = budget;
    ownParity = arena.isLeader() ? 0 : 1;
  }

  /** Keeps the arena mapped until {@link #release()}, unless it has gone already. */
  public boolean retain() {
    return references.retain();
  }

  public void release() {
    if (references.release()) {
      arena.unmap();
    }
  }

  /** A number alone, for one end of a datagram ring, which has a memfd of its own. */
  public synchronized int take() throws RefusedException {
    int index = taken.nextClearBit(0);
    if (index == ReadyQueues.SLOTS / 2 || newsOfEnd != null || !retain()) {
      throw new RefusedException(Refusal.FAILED);
    }
    taken.set(index);
    return 2 * index + ownParity;
  }

  public void giveBack(int slot) {
    synchronized (this) {
      owners.remove(slot);
      taken.clear(slot / 2);
    }
    release();
  }

  /** Chooses the place of a new link. {@link #letGo} must follow. */
  public Place choose(long generation) throws IOException {
    int slot = take();
    try {
      Place place = arena.placeOf(slot, generation);
      if (!budget.tryReserve(ArenaLayout.LINK_PAGE_BYTES)) {
        throw new RefusedException(Refusal.MEMORY);
      }
      return place;
    } catch (IOException e) {
      giveBack(slot);
      throw e;
    }
  }

  /** Enters a place that the peer has chosen. {@link #letGo} must follow. */
  public synchronized void join(Place place) throws RefusedException {
    if (isOwn(place.slot()) || owners.containsKey(place.slot()) || newsOfEnd != null || !retain()) {
      throw new RefusedException(Refusal.FAILED);
    }
  }

  /** From now on the owner hears of the slot's events, and of the session's end. */
  public void occupy(int slot, SlotOwner owner) {
    Consumer<SlotOwner> missed;
    synchronized (this) {
      owners.put(slot, owner);
      missed = newsOfEnd;
    }
    if (missed != null) {
      missed.accept(owner);
    }
  }

  /** Comes after this process's last access to the link's memory. */
  public void letGo(Place place) {
    boolean over;
    synchronized (this) {
      owners.remove(place.slot());
      over = newsOfEnd != null;
      if (isOwn(place.slot()) && !over && !arena.isLetGo(place)) {
        heldByPeerAlone.add(place);
        return;
      }
    }
    if (isOwn(place.slot())) {
      takeBack(place, over);
    } else {
      arena.markLetGo(place.slot(), place.generation());
      if (over) {
        place.discardExtents(); // The peer never will, and other links may keep the arena for long.
      }
      release();
    }
  }

  /** Takes back the places that the peer has let go of since this process did. */
  public void reclaim() {
    List<Place> free = new ArrayList<>();
    boolean over;
    synchronized (this) {
      over = newsOfEnd != null;
      heldByPeerAlone.removeIf(place -> (over || arena.isLetGo(place)) && free.add(place));
    }
    free.forEach(place -> takeBack(place, over));
  }

  /** A peer that outlives its session must still find in the page that the link broke. */
  private void takeBack(Place place, boolean over) {
    place.discardExtents();
    if (!over) {
      place.clearPage();
      synchronized (this) {
        freeButResident.set(place.slot() / 2);
      }
    }
    budget.release(ArenaLayout.LINK_PAGE_BYTES);
    giveBack(place.slot());
  }

  /** Gives back the pages of free slots. */
  void trim() {
    for (int i = 0; i < PAGES_DISCARDED_PER_TICK && discardOnePage(); i++) {
      // The monitor is free between two pages, for a connection that needs a slot.
    }
  }

  private synchronized boolean discardOnePage() {
    freeButResident.andNot(taken);
    int index = freeButResident.length() - 1;
    if (index >= 0) {
      freeButResident.clear(index);
      arena.discardPage(2 * index + ownParity);
    }
    return index >= 0;
  }

  /** Tells every owner, and any that is still to come, how the session has ended. */
  public void end(Consumer<SlotOwner> news) {
    List<SlotOwner> present;
    synchronized (this) {
      newsOfEnd = news;
      present = owners();
    }
    present.forEach(news);
    reclaim();
  }

  public synchronized @Nullable SlotOwner ownerOf(int slot) {
    return owners.get(slot);
  }

  synchronized List<SlotOwner> owners() {
    return new ArrayList<>(owners.values());
  }

  /** Whether no owner is left, and none can come. */
  synchronized boolean isFinished() {
    return newsOfEnd != null && references.isReleased();
  }

  private boolean isOwn(int slot) {
    return (slot & 1) == ownParity;
  }
}
