package io.ringway.internal.udp;

import static java.nio.channels.SelectionKey.OP_READ;

import io.ringway.internal.spi.DatagramSource;
import io.ringway.internal.waiting.Arm;
import io.ringway.internal.waiting.Doorbells;
import io.ringway.internal.waiting.Watch;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** Reports a socket's sources, as they come and go. The kernel goes on reporting its own queue. */
final class DatagramWatch implements Watch {
  private final DatagramInbox inbox;
  private final Doorbells doorbells;
  private final Runnable onReady;
  private final IdentityHashMap<DatagramSource, Arm> armOf = new IdentityHashMap<>(4);

  private List<DatagramSource> followed = List.of();
  private DatagramSource[] sources = {};
  private Arm[] arms = {};

  DatagramWatch(DatagramInbox inbox, Doorbells doorbells, Runnable onReady) {
    this.inbox = inbox;
    this.doorbells = doorbells;
    this.onReady = onReady;
  }

  @Override
  public int opsOffKernel() {
    return 0;
  }

  @Override
  public int opsWatched() {
    catchUp();
    return OP_READ;
  }

  @Override
  public int poll(int ops) {
    if ((ops & OP_READ) != 0) {
      for (DatagramSource source : sources) {
        if (source.isReady()) {
          return OP_READ;
        }
      }
    }
    return 0;
  }

  @Override
  public void arm(int ops) {
    if ((ops & OP_READ) != 0) {
      for (Arm arm : arms) {
        arm.armFor(OP_READ);
      }
    }
  }

  @Override
  public void onKernelReady(int ops) {
    if ((ops & OP_READ) != 0) {
      inbox.kernelTurns.owe();
    }
  }

  @Override
  public void close() {
    follow(List.of());
  }

  @SuppressWarnings("ReferenceEquality") // Each change makes a new list.
  void catchUp() {
    List<DatagramSource> current = inbox.sources();
    if (current != followed) {
      follow(current);
    }
  }

  private void follow(List<DatagramSource> current) {
    followed = current;
    Set<DatagramSource> kept = Set.copyOf(current);
    for (DatagramSource source : sources) {
      if (!kept.contains(source)) {
        Objects.requireNonNull(armOf.remove(source)).close();
        source.release();
      }
    }
    for (DatagramSource source : current) {
      if (!armOf.containsKey(source) && source.retain()) {
        armOf.put(source, source.openArm(doorbells, onReady));
      }
    }
    sources = armOf.keySet().toArray(new DatagramSource[0]);
    arms = armOf.values().toArray(new Arm[0]);
  }
}
