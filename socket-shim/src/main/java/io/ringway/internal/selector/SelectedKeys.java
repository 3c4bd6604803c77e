package io.ringway.internal.selector;

import java.nio.channels.SelectionKey;
import java.util.AbstractSet;
import java.util.Collection;
import java.util.ConcurrentModificationException;
import java.util.Iterator;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/** The selected-key set. Each key knows its index, so nothing is hashed or allocated. */
final class SelectedKeys extends AbstractSet<SelectionKey> {
  private final KeyList keys = new KeyList();
  private int changes;
  private volatile boolean retired;

  // The first iterator that the selecting thread takes after a selection is this one, used again.
  private Cursor ownCursor = new Cursor();
  private boolean ownCursorFree;
  private @Nullable Thread selectingThread;

  void select(RingwayKey key) {
    key.selectedIndex = keys.add(key);
    changes++;
    if (ownCursor.hasNext() || selectingThread != Thread.currentThread()) {
      ownCursor = new Cursor(); // Whoever took the last one may still be using it.
      selectingThread = Thread.currentThread();
    }
    ownCursorFree = true;
  }

  /**
   * Empties the set for good, but leaves the list alone: the selector may be closed from another
   * thread while its own is going through these keys, with no lock.
   */
  void retire() {
    retired = true;
  }

  @Override
  public int size() {
    return retired ? 0 : keys.size();
  }

  @Override
  public boolean contains(@Nullable Object candidate) {
    return candidate instanceof RingwayKey key
        && key.selectedIndex != RingwayKey.NOWHERE
        && key.selectedIndex < size()
        && keys.get(key.selectedIndex) == key;
  }

  @Override
  public boolean remove(@Nullable Object candidate) {
    if (candidate instanceof RingwayKey key && contains(key)) {
      removeAt(key.selectedIndex);
      return true;
    }
    return false;
  }

  @Override
  public void clear() {
    while (keys.size() > 0) {
      removeAt(keys.size() - 1);
    }
  }

  @Override
  public boolean addAll(Collection<? extends SelectionKey> ignored) {
    throw new UnsupportedOperationException();
  }

  @Override
  public Iterator<SelectionKey> iterator() {
    if (selectingThread == Thread.currentThread() && ownCursorFree) {
      ownCursorFree = false;
      return ownCursor.start();
    }
    return new Cursor().start();
  }

  private void removeAt(int index) {
    RingwayKey removed = keys.get(index);
    keys.removeAt(index).selectedIndex = index;
    removed.selectedIndex = RingwayKey.NOWHERE;
    changes++;
  }

  /** Walks backwards, so that a removal moves only a key that it has already passed. */
  private final class Cursor implements Iterator<SelectionKey> {
    private int index;
    private int expectedChanges;
    private boolean removable;

    Cursor start() {
      index = size();
      expectedChanges = changes;
      removable = false;
      return this;
    }

    @Override
    public boolean hasNext() {
      return index > 0;
    }

    @Override
    public SelectionKey next() {
      requireUnchanged();
      if (index == 0) {
        throw new NoSuchElementException();
      }
      removable = true;
      return keys.get(--index);
    }

    @Override
    public void remove() {
      if (!removable) {
        throw new IllegalStateException();
      }
      requireUnchanged();
      removable = false;
      removeAt(index);
      expectedChanges = changes;
    }

    private void requireUnchanged() {
      if (changes != expectedChanges) {
        throw new ConcurrentModificationException();
      }
    }
  }
}
