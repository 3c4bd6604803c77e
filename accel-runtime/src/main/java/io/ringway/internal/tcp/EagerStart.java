package io.ringway.internal.tcp;

import io.ringway.internal.spi.Device;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** What {@code ringway.upgrade=eager} does ahead of a connection, so that no write waits for it. */
final class EagerStart {
  private static final long PATIENCE_SECONDS = 10;

  private interface Step {
    void takeOn(Device device) throws IOException;
  }

  private EagerStart() {}

  static void prepareDevices(Streams streams) {
    onEachDevice(streams, Device::prepare);
  }

  /** Returns what the listener runs when it closes. */
  static Runnable advertise(Streams streams, InetSocketAddress listener) {
    List<Runnable> withdrawals = new ArrayList<>();
    onEachDevice(streams, device -> withdrawals.add(device.advertise(listener)));
    return () -> streams.onServiceThread(() -> withdrawals.forEach(Runnable::run));
  }

  private static void onEachDevice(Streams streams, Step step) {
    CountDownLatch done = new CountDownLatch(1);
    streams.onServiceThread(
        () -> {
          try {
            for (Device device : streams.devices()) {
              step.takeOn(device);
            }
          } catch (IOException unavailable) {
            // The first upgrade meets the same failure, and records the reason.
          } finally {
            done.countDown();
          }
        });
    try {
      boolean unused = done.await(PATIENCE_SECONDS, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
