package io.ringway.internal.waiting;

import io.ringway.internal.jdk.SelectorParking;
import io.ringway.internal.jdk.VirtualThreads;
import java.io.IOException;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.spi.SelectorProvider;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** Doorbells in one of the JDK's selectors, each as its key's attachment. */
public final class SelectorDoorbells extends Doorbells {
  private final Selector kernel;

  public SelectorDoorbells(Selector kernel) {
    this.kernel = kernel;
  }

  @Override
  public SelectorProvider provider() {
    return kernel.provider();
  }

  @Override
  protected void listenTo(Doorbell doorbell, SelectableChannel channel) throws IOException {
    channel.register(kernel, SelectionKey.OP_READ, doorbell);
  }

  /**
   * Sleeps in the JDK's selector, for a thread that holds no monitor and keeps the selector open.
   *
   * @param hasNews whether anything has happened that is announced by waking the selector
   */
  public void sleepKeepingNoCarrier(
      Consumer<SelectionKey> action, long nanos, BooleanSupplier hasNews) throws IOException {
    if (!VirtualThreads.pinsCarrier() || !SelectorParking.isAvailable()) {
      kernel.select(action, Wait.selectorMillis(nanos));
    } else if (kernel.selectNow(action) == 0 && !hasNews.getAsBoolean()) {
      // That selection applied the interest sets, but may also have used up a wakeup.
      SelectorParking.park(kernel, nanos == Wait.FOREVER ? 0 : nanos);
      kernel.selectNow(action);
    }
  }
}
