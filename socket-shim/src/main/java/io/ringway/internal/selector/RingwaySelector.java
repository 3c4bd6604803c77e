package io.ringway.internal.selector;

import io.ringway.internal.boot.Transport;
import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.ClosedSelectorException;
import java.nio.channels.IllegalSelectorException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.spi.AbstractSelectableChannel;
import java.nio.channels.spi.AbstractSelector;
import java.nio.channels.spi.SelectorProvider;
import java.util.Collections;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The key sets and the locking that {@link Selector} specifies. {@link Selection} does the wait.
 */
public final class RingwaySelector extends AbstractSelector {
  private final Selector inner;
  private final Selection selection;
  private final Set<RingwayKey> keys = ConcurrentHashMap.newKeySet();
  private final Set<SelectionKey> publicKeys = Collections.unmodifiableSet(keys);
  private final SelectedKeys selectedKeys = new SelectedKeys();
  private boolean selecting;

  public RingwaySelector(SelectorProvider provider, Selector inner, Transport transport) {
    super(provider);
    this.inner = inner;
    selection = new Selection(inner, transport);
  }

  @Override
  public Set<SelectionKey> keys() {
    requireOpen();
    return publicKeys;
  }

  @Override
  public Set<SelectionKey> selectedKeys() {
    requireOpen();
    return selectedKeys;
  }

  @Override
  public int selectNow() throws IOException {
    return selectWithin(Selection.NOW, null);
  }

  @Override
  public int select() throws IOException {
    return selectWithin(Selection.FOREVER, null);
  }

  @Override
  public int select(long timeout) throws IOException {
    return selectWithin(millisFor(timeout), null);
  }

  @Override
  public int selectNow(Consumer<SelectionKey> action) throws IOException {
    return selectWithin(Selection.NOW, Objects.requireNonNull(action));
  }

  @Override
  public int select(Consumer<SelectionKey> action) throws IOException {
    return selectWithin(Selection.FOREVER, Objects.requireNonNull(action));
  }

  @Override
  public int select(Consumer<SelectionKey> action, long timeout) throws IOException {
    Objects.requireNonNull(action);
    return selectWithin(millisFor(timeout), action);
  }

  @Override
  public Selector wakeup() {
    selection.wakeup();
    return this;
  }

  private static long millisFor(long timeout) {
    if (timeout < 0) {
      throw new IllegalArgumentException("Negative timeout");
    }
    return timeout == 0 ? Selection.FOREVER : timeout;
  }

  private synchronized int selectWithin(long millis, @Nullable Consumer<SelectionKey> action)
      throws IOException {
    requireOpen();
    if (selecting) {
      throw new IllegalStateException("select in progress");
    }
    selecting = true;
    try {
      synchronized (selectedKeys) {
        deregisterCancelledKeys();
        selection.run(millis);
        int count = action == null ? addFoundKeys() : consumeFoundKeys(action);
        deregisterCancelledKeys();
        return count;
      }
    } finally {
      selection.found.clear();
      selecting = false;
    }
  }

  private int addFoundKeys() {
    int changed = 0;
    while (!selection.found.isEmpty()) {
      RingwayKey key = selection.found.take();
      int ops = takeFoundOps(key);
      if (ops == 0) {
        continue;
      }
      if (key.selectedIndex == RingwayKey.NOWHERE) {
        key.setReady(ops);
        selectedKeys.select(key);
        changed++;
      } else if ((ops & ~key.currentReady()) != 0) {
        key.setReady(key.currentReady() | ops);
        changed++;
      }
    }
    return changed;
  }

  private int consumeFoundKeys(Consumer<SelectionKey> action) {
    int consumed = 0;
    while (!selection.found.isEmpty()) {
      RingwayKey key = selection.found.take();
      int ops = takeFoundOps(key);
      if (ops != 0) {
        key.setReady(ops);
        consumed++;
        action.accept(key);
        requireOpen();
      }
    }
    return consumed;
  }

  private static int takeFoundOps(RingwayKey key) {
    int ops = key.foundOps;
    key.foundOps = 0;
    return key.isValid() ? ops & key.currentInterest() : 0;
  }

  private void deregisterCancelledKeys() throws IOException {
    Set<SelectionKey> cancelled = cancelledKeys();
    // Unlocked, this misses only a cancellation that races with the selection.
    if (cancelled.isEmpty()) {
      return;
    }
    SelectionKey[] batch;
    synchronized (cancelled) {
      batch = cancelled.toArray(new SelectionKey[0]);
      cancelled.clear();
    }
    for (SelectionKey key : batch) {
      selection.forget((RingwayKey) key);
    }
    // The kernel keys go first: the channel can be registered here again as soon as its key has
    // gone.
    selection.flush();
    for (SelectionKey key : batch) {
      remove((RingwayKey) key);
    }
  }

  private void remove(RingwayKey key) {
    selectedKeys.remove(key);
    key.siblings.remove(key);
    if (keys.remove(key)) {
      deregister(key);
    }
  }

  @Override
  protected SelectionKey register(
      AbstractSelectableChannel channel, int ops, @Nullable Object attachment) {
    if (!(channel instanceof Wrapper wrapper)) {
      throw new IllegalSelectorException();
    }
    requireOpen();
    InnerKeys siblings = wrapper.innerKeys();
    RingwayKey key = new RingwayKey(this, channel, siblings, registerInKernel(siblings));
    key.attach(attachment);
    key.kernelKey.attach(key);
    siblings.add(key);
    keys.add(key);
    if (!isOpen()) {
      // The close may have gone through the keys before this one was among them.
      key.cancel();
      keys.remove(key);
      siblings.remove(key);
      throw new ClosedSelectorException();
    }
    key.setInterestUnchecked(ops);
    return key;
  }

  private SelectionKey registerInKernel(InnerKeys siblings) {
    try {
      return siblings.registerInKernel(inner);
    } catch (ClosedChannelException e) {
      throw RingwaySelector.<RuntimeException>undeclared(e);
    }
  }

  /**
   * The only caller, SelectableChannel.register, declares the exception. The SPI method does not.
   */
  @SuppressWarnings("unchecked")
  private static <T extends Exception> AssertionError undeclared(Exception e) throws T {
    throw (T) e;
  }

  @Override
  protected void implCloseSelector() throws IOException {
    selection.wakeup();
    synchronized (this) {
      synchronized (selectedKeys) {
        selectedKeys.retire();
        for (RingwayKey key : keys) {
          key.cancel();
          selection.forget(key);
          remove(key);
        }
        Set<SelectionKey> cancelled = cancelledKeys();
        synchronized (cancelled) {
          cancelled.clear();
        }
        selection.close();
      }
    }
  }

  void onReady(RingwayKey key, int ops) {
    selection.found.add(key, ops);
  }

  void recheck(RingwayKey key) {
    selection.recheck(key);
  }

  void onInterestChange(RingwayKey key) {
    selection.onInterestChange(key);
  }

  private void requireOpen() {
    if (!isOpen()) {
      throw new ClosedSelectorException();
    }
  }
}
