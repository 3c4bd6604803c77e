package io.ringway.internal.device.shm.arena;

import io.ringway.internal.device.shm.doorbell.ReadyQueues;
import io.ringway.internal.os.Linux;
import io.ringway.internal.os.Mapping;
import io.ringway.internal.os.Region;
import io.ringway.internal.ring.Ordered;
import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One process's mappings of an arena. Any thread may call it, until {@link #unmap}. */
public final class Arena {
  private static final int CLOSED = -1;

  private record Segment(Region region, Mapping pages) {}

  private final Linux linux;
  private final ArenaLayout layout;
  private final boolean leader;
  private final Mapping base;

  // Guarded by this.
  private final @Nullable Segment[] segments = new Segment[ArenaLayout.SEGMENTS];
  private int fd;

  /** The descriptor stays the caller's. */
  public Arena(Linux linux, int memoryFd, ArenaLayout layout, boolean leader) throws IOException {
    this.linux = linux;
    this.layout = layout;
    this.leader = leader;
    base = linux.mapStart(memoryFd, ArenaLayout.BASE_BYTES, layout.fileBytes());
    try {
      fd = linux.duplicate(memoryFd);
    } catch (IOException e) {
      base.unmap();
      throw e;
    }
  }

  public ArenaLayout layout() {
    return layout;
  }

  public boolean isLeader() {
    return leader;
  }

  /** The shape of the lanes that this process writes. */
  public LaneShape peersShape() {
    return leader ? layout.followers() : layout.leaders();
  }

  public ReadyQueues ownQueues() {
    return new ReadyQueues(base.buffer(), leader ? 0 : ReadyQueues.BYTES);
  }

  public ReadyQueues peersQueues() {
    return new ReadyQueues(base.buffer(), leader ? ReadyQueues.BYTES : 0);
  }

  public OfferTable ownOffers() {
    return new OfferTable(
        base.buffer(), ArenaLayout.OFFER_TABLES + (leader ? 0 : OfferTable.BYTES));
  }

  public OfferTable peersOffers() {
    return new OfferTable(
        base.buffer(), ArenaLayout.OFFER_TABLES + (leader ? OfferTable.BYTES : 0));
  }

  /** Maps the slot's segment, if it is the first of those to be used. */
  public synchronized Place placeOf(int slot, long generation) throws IOException {
    int index = ArenaLayout.segmentOf(slot);
    Segment segment = segments[index];
    if (segment == null) {
      segment = map(index);
      segments[index] = segment;
    }
    int bytes = layout.extentsBytes();
    long extents = segment.pages.buffer().capacity() + (long) indexInSegment(slot) * bytes;
    return new Place(
        slot, generation, segment.pages, pageOf(slot), segment.region.slice(extents, bytes));
  }

  private Segment map(int index) throws IOException {
    if (fd == CLOSED) {
      throw new IOException("the peer has gone");
    }
    long offset = layout.offsetOf(index);
    Region region = linux.mapMore(fd, offset, layout.offsetOf(index + 1) - offset);
    int pagesBytes = ArenaLayout.slotsIn(index) * ArenaLayout.LINK_PAGE_BYTES;
    return new Segment(region, region.slice(0, pagesBytes));
  }

  /** For a slot that nobody uses. */
  public synchronized void discardPage(int slot) {
    Segment segment = segments[ArenaLayout.segmentOf(slot)];
    if (segment != null) {
      segment.pages.discard(pageOf(slot), ArenaLayout.LINK_PAGE_BYTES);
    }
  }

  private static int indexInSegment(int slot) {
    return slot - ArenaLayout.firstSlotOf(ArenaLayout.segmentOf(slot));
  }

  private static int pageOf(int slot) {
    return indexInSegment(slot) * ArenaLayout.LINK_PAGE_BYTES;
  }

  /** By the process that did not choose the slot, after its last access to the link's memory. */
  public void markLetGo(int slot, long generation) {
    Ordered.putLongRelease(base.buffer(), letGoWordOf(slot), generation);
  }

  public boolean isLetGo(Place place) {
    return Ordered.getLongAcquire(base.buffer(), letGoWordOf(place.slot())) == place.generation();
  }

  private static int letGoWordOf(int slot) {
    return ArenaLayout.LET_GO_WORDS + slot * Long.BYTES;
  }

  /** No further segment can be mapped after this. A second call does nothing. */
  public synchronized void closeFile() {
    if (fd != CLOSED) {
      linux.close(fd);
      fd = CLOSED;
    }
  }

  public synchronized void unmap() {
    closeFile();
    for (Segment segment : segments) {
      if (segment != null) {
        segment.region.unmap();
      }
    }
    Arrays.fill(segments, null);
    base.unmap();
  }
}
