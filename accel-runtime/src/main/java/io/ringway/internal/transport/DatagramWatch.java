package io.ringway.internal.transport;

import static java.nio.channels.SelectionKey.OP_READ;

import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** Reports a socket's sources, as they come and go. The kernel goes on reporting its own queue. */
final class DatagramWatch implements Watch {
  private final DatagramInbox inbox;
  private final Waiter waiter;
  private final Runnable onReady;
  private final IdentityHashMap<DatagramSource, Alarm> alarmOf = new IdentityHashMap<>(4);

  private List<DatagramSource> followed = List.of();
  private DatagramSource[] sources = {};
  private Alarm[] alarms = {};

  DatagramWatch(DatagramInbox inbox, Waiter waiter, Runnable onReady) {
    this.inbox = inbox;
    this.waiter = waiter;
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
      for (Alarm alarm : alarms) {
        alarm.armFor(OP_READ);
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
        Objects.requireNonNull(alarmOf.remove(source)).close();
        source.release();
      }
    }
    for (DatagramSource source : current) {
      if (!alarmOf.containsKey(source) && source.retain()) {
        alarmOf.put(source, source.openAlarm(waiter, onReady));
      }
    }
    sources = alarmOf.keySet().toArray(new DatagramSource[0]);
    alarms = alarmOf.values().toArray(new Alarm[0]);
  }
}
