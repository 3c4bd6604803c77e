package io.ringway.internal.selector;

/** The keys that one selection has found ready so far, from rings and the kernel alike. */
final class FoundKeys {
  private final KeyList keys = new KeyList();

  void add(RingwayKey key, int ops) {
    if (key.foundOps == 0) {
      keys.add(key);
    }
    key.foundOps |= ops;
  }

  boolean isEmpty() {
    return keys.size() == 0;
  }

  /** The caller reads the key's found ops, and clears them. */
  RingwayKey take() {
    return keys.removeAt(keys.size() - 1);
  }

  /** Forgets what an action's exception left over. Readiness is a level, so it is found again. */
  void clear() {
    while (!isEmpty()) {
      take().foundOps = 0;
    }
  }
}
