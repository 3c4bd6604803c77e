package io.ringway.internal.selector;

import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An unordered list that allocates only to grow. Removal moves the last key into the gap. */
final class KeyList {
  private @Nullable RingwayKey[] keys = new RingwayKey[16];
  private int size;

  int size() {
    return size;
  }

  RingwayKey get(int index) {
    return Objects.requireNonNull(keys[index]);
  }

  /** Returns the key's index. */
  int add(RingwayKey key) {
    if (size == keys.length) {
      keys = Arrays.copyOf(keys, 2 * size);
    }
    keys[size] = key;
    return size++;
  }

  /** Returns the key that was last, which now has this index unless it was the one removed. */
  RingwayKey removeAt(int index) {
    RingwayKey last = get(--size);
    if (index != size) {
      keys[index] = last;
    }
    keys[size] = null;
    return last;
  }
}
