package io.ringway.internal.udp;

import static java.nio.channels.SelectionKey.OP_READ;

import io.ringway.internal.waiting.Doorbell;
import io.ringway.internal.waiting.SelectorDoorbells;
import java.io.IOException;
import java.nio.channels.DatagramChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * Lets a blocking receive sleep on the kernel's queue and on the sources at once, in a JDK selector
 * of its own. Used under the receive lock, apart from {@link #wake}.
 */
final class DatagramSleeper implements Consumer<SelectionKey>, BooleanSupplier {
  private final DatagramInbox inbox;
  private final Selector selector;
  private final SelectorDoorbells doorbells;
  private final DatagramWatch watch;
  private final BooleanSupplier hasNews;

  // A waker stores its news and then loads this; the sleeper does the opposite.
  private volatile boolean asleep;

  DatagramSleeper(DatagramChannel kernel, DatagramInbox inbox, BooleanSupplier hasNews)
      throws IOException {
    this.inbox = inbox;
    this.hasNews = hasNews;
    selector = kernel.provider().openSelector();
    try {
      kernel.register(selector, OP_READ);
    } catch (IOException e) {
      selector.close();
      throw e;
    }
    doorbells = new SelectorDoorbells(selector);
    watch = new DatagramWatch(inbox, doorbells, () -> {});
  }

  /** Also ends on an interrupt, and may end early. */
  void sleep(long nanos) throws IOException {
    asleep = true;
    try {
      watch.catchUp();
      doorbells.poll();
      watch.arm(OP_READ);
      if (doorbells.arm() && !getAsBoolean()) {
        doorbells.sleepKeepingNoCarrier(this, nanos, this);
      }
    } finally {
      asleep = false;
      doorbells.disarm();
    }
  }

  /** Whether there is a reason not to sleep. */
  @Override
  public boolean getAsBoolean() {
    return watch.poll(OP_READ) != 0 || hasNews.getAsBoolean();
  }

  @Override
  public void accept(SelectionKey key) {
    if (key.attachment() instanceof Doorbell doorbell) {
      doorbell.silence();
    } else {
      inbox.kernelTurns.owe();
    }
  }

  void wake() {
    if (asleep) {
      selector.wakeup();
    }
  }

  /** Lets go of sources that have left. */
  void catchUp() {
    watch.catchUp();
  }

  void close() {
    watch.close();
    doorbells.close();
    try {
      selector.close();
    } catch (IOException ignored) {
      // Linux frees the descriptors whatever close returns.
    }
  }
}
