package io.ringway.internal.device.shm.arena;

import io.ringway.internal.os.Mapping;

/**
 * One link's part of an arena.
 *
 * @param generation tells this use of the slot from every other
 * @param pages the pages of the slot's whole segment
 * @param page where the slot's own lies among them
 * @param extents the slot's two extents
 */
public record Place(int slot, long generation, Mapping pages, int page, Mapping extents) {
  private static final byte[] ZEROS = new byte[ArenaLayout.LINK_PAGE_BYTES];

  /** Makes the page that of a new link. It stays resident, since the next link may come soon. */
  public void clearPage() {
    pages.buffer().put(page, ZEROS);
  }

  public void discardExtents() {
    extents.discard(0, extents.buffer().capacity());
  }
}
