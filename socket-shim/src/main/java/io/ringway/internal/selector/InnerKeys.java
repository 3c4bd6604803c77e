package io.ringway.internal.selector;

import io.ringway.internal.waiting.Doorbells;
import io.ringway.internal.waiting.Watch;
import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/**
 * One channel's keys. Each has a kernel key, which registers the JDK's channel in a JDK selector.
 */
public final class InnerKeys {
  /** Gives a selector its view of a channel's rings. */
  public interface WatchSource {
    /** Returns null while the kernel can report all of the channel's readiness. */
    @Nullable Watch watch(Doorbells doorbells, Runnable onReady);

    /** The channel's last key has left its selector. */
    void onDeregistered();
  }

  private final SelectableChannel inner;
  private final @Nullable WatchSource rings;
  private final List<RingwayKey> keys = new CopyOnWriteArrayList<>();

  /** For a channel that always runs on the kernel. */
  public InnerKeys(SelectableChannel inner) {
    this(inner, null);
  }

  public InnerKeys(SelectableChannel inner, @Nullable WatchSource rings) {
    this.inner = inner;
    this.rings = rings;
  }

  /**
   * The JDK's channel refuses to block while a kernel key is valid, and kernel keys are cancelled
   * lazily.
   */
  public void configureBlocking(boolean block) throws IOException {
    if (block) {
      for (RingwayKey key : keys) {
        key.cancelKernelKey();
      }
    }
    inner.configureBlocking(block);
  }

  /** Makes each selector that holds the channel look at it again. Any thread may call it. */
  public void recheck() {
    for (RingwayKey key : keys) {
      key.recheck();
    }
  }

  SelectionKey registerInKernel(Selector kernel) throws ClosedChannelException {
    return inner.register(kernel, 0);
  }

  void add(RingwayKey key) {
    keys.add(key);
  }

  void remove(RingwayKey key) {
    keys.remove(key);
    if (rings != null && keys.isEmpty()) {
      rings.onDeregistered();
    }
  }

  public boolean isEmpty() {
    return keys.isEmpty();
  }

  @Nullable Watch watch(Doorbells doorbells, Runnable onReady) {
    return rings == null ? null : rings.watch(doorbells, onReady);
  }
}
