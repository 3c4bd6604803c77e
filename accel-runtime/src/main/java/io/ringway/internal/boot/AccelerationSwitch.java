package io.ringway.internal.boot;

import io.ringway.internal.service.Services;
import io.ringway.internal.stats.OwnerRequest;
import io.ringway.internal.tcp.Streams;
import io.ringway.internal.udp.DatagramSockets;

/** Obeys {@code ringway-stats acceleration}, on the service thread. */
final class AccelerationSwitch implements Runnable {
  private final Services services;
  private final Streams streams;
  private final DatagramSockets datagrams;

  private boolean wanted = true;

  /** False until every socket has been told, so that a pass which fails half-way is repeated. */
  private boolean inForce = true;

  private AccelerationSwitch(Services services, Streams streams, DatagramSockets datagrams) {
    this.services = services;
    this.streams = streams;
    this.datagrams = datagrams;
  }

  static void install(Services services, Streams streams, DatagramSockets datagrams) {
    if (services.stats().takesRequests()) {
      services.loop().onEachBeat(new AccelerationSwitch(services, streams, datagrams));
    }
  }

  @Override
  public void run() {
    int request = services.stats().takeAccelerationRequest();
    if (request == (wanted ? OwnerRequest.ACCELERATION_OFF : OwnerRequest.ACCELERATION_ON)) {
      wanted = !wanted;
      inForce = false;
    }
    if (!inForce) {
      streams.holdOnKernel(!wanted);
      datagrams.holdOnKernel(!wanted);
      services.stats().showAcceleration(wanted);
      inForce = true;
    }
  }
}
