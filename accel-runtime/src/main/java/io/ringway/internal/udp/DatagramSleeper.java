package io.ringway.internal.udp;

import static java.nio.channels.SelectionKey.OP_READ;

import io.ringway.internal.jdk.JdkDatagramSocket;
import io.ringway.internal.waiting.Doorbell;
import io.ringway.internal.waiting.SelectorDoorbells;
import io.ringway.internal.waiting.Wait;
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

  /** It may end early, and does so on an interrupt unless it is to sleep through one. */
  void sleep(long nanos, boolean throughInterrupt) throws IOException {
    asleep = true;
    try {
      watch.catchUp();
      doorbells.poll();
      watch.arm(OP_READ);
      if (doorbells.arm() && !getAsBoolean()) {
        if (throughInterrupt) {
          sleepOutsideSelect(nanos);
        } else {
          doorbells.sleepKeepingNoCarrier(this, nanos, this);
        }
      }
    } finally {
      asleep = false;
      doorbells.disarm();
    }
  }

  /** A select would return at once, and clearing the flag would hide it from other threads. */
  private void sleepOutsideSelect(long nanos) throws IOException {
    // This selection applies the interest sets, but may also use up a wakeup.
    if (selector.selectNow(this) == 0 && !getAsBoolean()) {
      JdkDatagramSocket.awaitUninterruptibly(selector, Wait.selectorMillis(nanos));
      selector.selectNow(this);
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
