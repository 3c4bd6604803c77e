package io.ringway.internal.waiting;

import java.io.IOException;
import java.nio.channels.SelectableChannel;
import java.nio.channels.spi.SelectorProvider;
import java.util.Arrays;
import java.util.IdentityHashMap;
import org.jspecify.annotations.Nullable;

/**
 * One selector's doorbells. The kernel watches them along with its sockets, so that one sleep
 * covers both. Used by the selecting thread alone.
 */
public abstract class Doorbells {
  private static final int POLLS_PER_SWEEP = 256;

  private final IdentityHashMap<Object, Doorbell> bySource = new IdentityHashMap<>(4);
  private Doorbell[] all = {};
  private int polls;

  /** The provider whose channels can serve as doorbells. */
  public abstract SelectorProvider provider();

  /** From now on the doorbell's channel ends the selector's sleep. */
  protected abstract void listenTo(Doorbell doorbell, SelectableChannel channel) throws IOException;

  /** Comes just before the channel closes. */
  protected void stopListeningTo(SelectableChannel channel) {}

  /** The doorbell that was added for this peer or device. */
  public @Nullable Doorbell of(Object source) {
    return bySource.get(source);
  }

  public void add(Object source, Doorbell doorbell) throws IOException {
    SelectableChannel channel = doorbell.channel();
    if (channel != null) {
      listenTo(doorbell, channel);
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
    SelectableChannel channel = doorbell.channel();
    if (channel != null) {
      stopListeningTo(channel);
    }
    doorbell.close();
  }
}
