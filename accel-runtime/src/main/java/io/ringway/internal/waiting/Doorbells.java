package io.ringway.internal.waiting;

import io.ringway.internal.jdk.SelectorParking;
import io.ringway.internal.jdk.VirtualThreads;
import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.spi.SelectorProvider;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One selector's doorbells. They are registered in its JDK selector, each as its key's attachment,
 * so that one sleep covers links and kernel channels. Used by the selecting thread alone.
 */
public final class Doorbells {
  private static final int POLLS_PER_SWEEP = 256;

  private final Selector kernel;
  private final IdentityHashMap<Object, Doorbell> bySource = new IdentityHashMap<>(4);
  private Doorbell[] all = {};
  private int polls;

  public Doorbells(Selector kernel) {
    this.kernel = kernel;
  }

  /** The provider whose channels can serve as doorbells. */
  public SelectorProvider provider() {
    return kernel.provider();
  }

  /** The doorbell that was added for this peer or device. */
  public @Nullable Doorbell of(Object source) {
    return bySource.get(source);
  }

  public void add(Object source, Doorbell doorbell) throws ClosedChannelException {
    SelectableChannel channel = doorbell.channel();
    if (channel != null) {
      channel.register(kernel, SelectionKey.OP_READ, doorbell);
    }
    bySource.put(source, doorbell);
    all = bySource.values().toArray(new Doorbell[0]);
  }

  public void poll() {
    // A selector that is never idle must still let go of dead peers.
    if (++polls % POLLS_PER_SWEEP == 0) {
      sweep();
    }
    for (Doorbell doorbell : all) {
      doorbell.poll();
    }
  }

  /** Returns whether the selector may sleep. {@link #disarm} follows in either case. */
  public boolean arm() {
    sweep();
    boolean quiet = true;
    for (Doorbell doorbell : all) {
      quiet &= doorbell.arm();
    }
    return quiet;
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

  public void disarm() {
    for (Doorbell doorbell : all) {
      doorbell.disarm();
    }
  }

  public void close() {
    Arrays.stream(all).forEach(this::remove);
  }

  private void sweep() {
    for (Doorbell doorbell : all) {
      if (doorbell.isObsolete()) {
        remove(doorbell);
      }
    }
  }

  private void remove(Doorbell doorbell) {
    bySource.values().remove(doorbell);
    all = bySource.values().toArray(new Doorbell[0]);
    doorbell.close();
  }
}
