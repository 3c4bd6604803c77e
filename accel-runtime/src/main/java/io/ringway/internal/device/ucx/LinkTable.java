package io.ringway.internal.device.ucx;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Links by id. An id is a place in the table under random bits, so a stale one finds nothing. */
final class LinkTable {
  private static final int PLACE_SHIFT = Byte.SIZE;
  private static final int PLACE_MASK = 0xff_ffff;

  private final RandomGenerator random;
  private final List<@Nullable UcxLink> places = new ArrayList<>();
  private final BitSet taken = new BitSet();

  LinkTable(RandomGenerator random) {
    this.random = random;
  }

  /** An id for the next call of {@link #add}. */
  long nextId() {
    return ((long) (random.nextInt() | 1) << Integer.SIZE)
        | ((long) taken.nextClearBit(0) << PLACE_SHIFT);
  }

  void add(UcxLink link) {
    int place = placeOf(link.id());
    if (place == places.size()) {
      places.add(null);
    }
    places.set(place, link);
    taken.set(place);
  }

  void remove(UcxLink link) {
    places.set(placeOf(link.id()), null);
    taken.clear(placeOf(link.id()));
  }

  @Nullable UcxLink get(long id) {
    int place = placeOf(id);
    UcxLink link = place < places.size() ? places.get(place) : null;
    return link != null && link.id() == id ? link : null;
  }

  /** A copy. */
  List<UcxLink> all() {
    List<UcxLink> all = new ArrayList<>();
    for (UcxLink link : places) {
      if (link != null) {
        all.add(link);
      }
    }
    return all;
  }

  private static int placeOf(long id) {
    return (int) (id >>> PLACE_SHIFT) & PLACE_MASK;
  }
}
