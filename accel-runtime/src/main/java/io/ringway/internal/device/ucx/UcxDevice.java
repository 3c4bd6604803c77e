package io.ringway.internal.device.ucx;

import io.ringway.internal.config.Setting;
import io.ringway.internal.device.ucx.memory.ChunkPool;
import io.ringway.internal.jdk.AfterShutdownHooks;
import io.ringway.internal.jdk.OwnThreads;
import io.ringway.internal.os.Linux;
import io.ringway.internal.os.Ucx;
import io.ringway.internal.os.UcxWorker;
import io.ringway.internal.service.Services;
import io.ringway.internal.spi.Connection;
import io.ringway.internal.spi.Device;
import io.ringway.internal.stats.Reason;
import java.io.IOException;
import java.net.InetAddress;
import java.security.SecureRandom;
import java.util.HashMap;
import java.util.Map;
import javax.crypto.Mac;
import org.jspecify.annotations.Nullable;

/** Serves peers in {@code ringway.fabric.networks}, and loads UCX when it meets the first. */
public final class UcxDevice implements Device {
  private static final int MAX_HANDSHAKES = 1024;

  /** A handshake may hold a descriptor, and the program's own needs come first. */
  private static final int DESCRIPTOR_SHARE = 8;

  /** What all handshakes share. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared, and never changed.
  record Started(
      Fabric fabric, Rendezvous rendezvous, Mac mac, byte[] ucxAddress, long maxHandshakes) {}

  private final Services services;
  private final Map<Connection, Handshake> handshakes = new HashMap<>();
  private @Nullable Started started;
  private boolean unavailable;

  public UcxDevice(Services services) {
    this.services = services;
  }

  @Override
  public boolean reaches(Connection connection) {
    InetAddress peer = connection.remoteAddress().getAddress();
    return services.settings().get(Setting.FABRIC_NETWORKS).stream()
        .anyMatch(network -> network.contains(peer));
  }

  @Override
  public void upgrade(Connection connection) throws IOException {
    if (started == null && !unavailable) {
      if (!services.budget().tryReserve(ChunkPool.SPARE_BYTES)) {
        connection.fallBack(Reason.MEMORY_LIMIT);
        return;
      }
      try {
        start(services.loop().linux());
      } finally {
        if (started == null) {
          services.budget().release(ChunkPool.SPARE_BYTES);
        }
      }
    }
    if (started == null) {
      connection.fallBack(Reason.FABRIC_UNAVAILABLE);
    } else if (handshakes.size() >= started.maxHandshakes) {
      connection.fallBack(Reason.TOO_MANY_HANDSHAKES);
    } else if (!services.budget().tryReserve(UcxLink.MEMORY_BYTES)) {
      connection.fallBack(Reason.MEMORY_LIMIT);
    } else {
      Handshake handshake = new Handshake(this, started, connection);
      handshakes.put(connection, handshake);
      handshake.repeat();
    }
  }

  private void start(Linux linux) {
    String transports = services.settings().get(Setting.FABRIC_TRANSPORTS);
    UcxWorker worker = null;
    try {
      worker = Ucx.load().openWorker(transports);
      Fabric fabric = new Fabric(services, linux, worker, new SecureRandom());
      Started made =
          new Started(
              fabric,
              new Rendezvous(services.loop()),
              Greeting.macOf(services.settings().fabricSecret()),
              worker.address(),
              Math.min(MAX_HANDSHAKES, linux.descriptorLimit() / DESCRIPTOR_SHARE));
      fabric.driver().start();
      started = made;
      services.loop().everySecond(fabric::onTick);
      flushAtExit(fabric);
    } catch (IOException e) {
      if (worker != null) {
        worker.close();
      }
      unavailable = true;
      services
          .log()
          .warn(
              "connections to other hosts stay on the kernel: UCX did not start with "
                  + Setting.FABRIC_TRANSPORTS
                  + "="
                  + transports
                  + " ("
                  + e.getMessage()
                  + ")");
    }
  }

  /** The program's own shutdown hooks may still write, so the flush comes after them if it can. */
  private static void flushAtExit(Fabric fabric) {
    if (!AfterShutdownHooks.add("ringway-fabric-exit", fabric::freezeAndFlushAtExit)) {
      try {
        Runtime.getRuntime()
            .addShutdownHook(OwnThreads.create("ringway-fabric-exit", fabric::flushAtExit));
      } catch (IllegalStateException ignored) {
        // The hooks are running already, and no more can be added.
      }
    }
  }

  @Override
  public void withdraw(Connection connection) {
    Handshake handshake = handshakes.get(connection);
    if (handshake != null) {
      handshake.withdraw();
    }
  }

  void forget(Connection connection) {
    handshakes.remove(connection);
  }
}
