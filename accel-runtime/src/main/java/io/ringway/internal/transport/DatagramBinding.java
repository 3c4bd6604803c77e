package io.ringway.internal.transport;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What decides which datagrams are a socket's, at one moment.
 *
 * @param local {@code ::} for a dual-stack wildcard, and {@code 0.0.0.0} for an IPv4 socket's
 * @param remote null unless connected
 * @param reuse whether SO_REUSEADDR or SO_REUSEPORT is or ever was on
 * @param broadcast whether SO_BROADCAST is on
 */
public record DatagramBinding(
    InetSocketAddress local,
    @Nullable InetSocketAddress remote,
    boolean reuse,
    boolean broadcast,
    List<Membership> memberships) {

  /**
   * A joined multicast group, or a source that is blocked in one.
   *
   * @param via null if the choice was left to the socket's default
   * @param source null for any source
   */
  public record Membership(
      InetAddress group,
      @Nullable NetworkInterface via,
      @Nullable InetAddress source,
      boolean blocked) {

    /** Whether leaving or unblocking {@code left} ends this one. */
    boolean endsWith(Membership left) {
      return group.equals(left.group)
          && (via == null || left.via == null || via.equals(left.via))
          && (Objects.equals(source, left.source)
              ? blocked == left.blocked
              : blocked && left.source == null);
    }
  }
}
