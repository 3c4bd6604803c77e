package io.ringway.internal.udp;

import io.ringway.internal.spi.DatagramBinding;
import io.ringway.internal.spi.DatagramBinding.Membership;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.channels.DatagramChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads a socket's binding, and keeps the memberships, which the JDK's channel does not tell. */
final class BindingReader {
  private final DatagramChannel kernel;
  private final List<Membership> memberships = new ArrayList<>();

  BindingReader(DatagramChannel kernel) {
    this.kernel = kernel;
  }

  void join(Membership membership) {
    if (!memberships.contains(membership)) {
      memberships.add(membership);
    }
  }

  void leave(Membership membership) {
    memberships.removeIf(held -> held.endsWith(membership));
  }

  /** Not the record's own equals, whose first call would hold a new socket up for many ms. */
  static boolean areSame(DatagramBinding one, DatagramBinding other) {
    return one.local().equals(other.local())
        && Objects.equals(one.remote(), other.remote())
        && one.reuse() == other.reuse()
        && one.broadcast() == other.broadcast()
        && one.receiveBufferBytes() == other.receiveBufferBytes()
        && one.memberships().equals(other.memberships());
  }

  /** Null if the socket is unbound or closed. */
  @Nullable DatagramBinding read(@Nullable DatagramBinding before) {
    try {
      if (!(kernel.getLocalAddress() instanceof InetSocketAddress local)) {
        return null;
      }
      boolean reuse =
          (before != null && before.reuse())
              || kernel.getOption(StandardSocketOptions.SO_REUSEADDR)
              || kernel.getOption(StandardSocketOptions.SO_REUSEPORT);
      return new DatagramBinding(
          local,
          (InetSocketAddress) kernel.getRemoteAddress(),
          reuse,
          kernel.getOption(StandardSocketOptions.SO_BROADCAST),
          kernel.getOption(StandardSocketOptions.SO_RCVBUF),
          List.copyOf(memberships));
    } catch (IOException closedMeanwhile) {
      return null;
    }
  }
}
