package io.ringway.internal.transport;

import java.nio.channels.ClosedChannelException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.spi.SelectorProvider;
import java.util.Arrays;
import java.util.IdentityHashMap;
import org.jspecify.annotations.Nullable;

/**
 * One selector's doorbells. They are registered in its JDK selector, each as its key's attachment,
 * so that one sleep covers links and kernel channels. Used by the selecting thread alone.
 */
public final class Waiter {
  private static final int POLLS_PER_SWEEP = 256;

  private final Selector kernel;
  private final IdentityHashMap<Object, Doorbell> bySource = new IdentityHashMap<>(4);
  private Doorbell[] doorbells = {};
  private int polls;

  public Waiter(Selector kernel) {
    this.kernel = kernel;
  }

  /** The provider whose channels can serve as doorbells. */
  public SelectorProvider provider() {
    return kernel.provider();
  }

  /** The doorbell that was added for this peer or device. */
  public @Nullable Doorbell doorbellOf(Object source) {
    return bySource.get(source);
  }

  public void add(Object source, Doorbell doorbell) throws ClosedChannelException {
    doorbell.channel().register(kernel, SelectionKey.OP_READ, doorbell);
    bySource.put(source, doorbell);
    doorbells = bySource.values().toArray(new Doorbell[0]);
  }

  public void poll() {
    // A selector that is never idle must still let go of dead peers.
    if (++polls % POLLS_PER_SWEEP == 0) {
      sweep();
    }
    for (Doorbell doorbell : doorbells) {
      doorbell.poll();
    }
  }

  /** Returns whether the selector may sleep. {@link #disarm} follows in either case. */
  public boolean arm() {
    sweep();
    boolean quiet = true;
    for (Doorbell doorbell : doorbells) {
      quiet &= doorbell.arm();
    }
    return quiet;
  }

  public void disarm() {
    for (Doorbell doorbell : doorbells) {
      doorbell.disarm();
    }
  }

  public void close() {
    Arrays.stream(doorbells).forEach(this::remove);
  }

  private void sweep() {
    for (Doorbell doorbell : doorbells) {
      if (doorbell.isObsolete()) {
        remove(doorbell);
      }
    }
  }

  private void remove(Doorbell doorbell) {
    bySource.values().remove(doorbell);
    doorbells = bySource.values().toArray(new Doorbell[0]);
    doorbell.close();
  }
}
