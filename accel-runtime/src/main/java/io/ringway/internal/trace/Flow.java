package io.ringway.internal.trace;

import io.ringway.internal.stats.DataPath;
import io.ringway.internal.stats.writer.SocketSlot;
import java.net.InetSocketAddress;

/** One socket's traffic with one peer. */
public record Flow(
    SocketSlot socket, DataPath path, InetSocketAddress local, InetSocketAddress remote) {
  InetSocketAddress from(Heading heading) {
    return heading == Heading.TX ? local : remote;
  }

  InetSocketAddress to(Heading heading) {
    return heading == Heading.TX ? remote : local;
  }
}
