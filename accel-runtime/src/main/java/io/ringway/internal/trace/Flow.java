package io.ringway.internal.trace;

import io.ringway.internal.stats.DataPath;
import io.ringway.internal.stats.SocketSlot;
import java.net.InetSocketAddress;

/** One socket's traffic with one peer. */
public record Flow(
    SocketSlot socket, DataPath path, InetSocketAddress local, InetSocketAddress remote) {
  InetSocketAddress from(Way way) {
    return way == Way.TX ? local : remote;
  }

  InetSocketAddress to(Way way) {
    return way == Way.TX ? remote : local;
  }
}
