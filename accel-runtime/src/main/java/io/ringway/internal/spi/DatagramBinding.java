package io.ringway.internal.spi;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What decides which datagrams are a socket's, and how many may wait, at one moment.
 *
 * @param local {@code ::} for a dual-stack wildcard, and {@code 0.0.0.0} for an IPv4 socket's
 * @param remote null unless connected
 * @param reuse whether SO_REUSEADDR or SO_REUSEPORT is or ever was on
 * @param broadcast whether SO_BROADCAST is on
 * @param receiveBufferBytes SO_RCVBUF
 */
public record DatagramBinding(
    InetSocketAddress local,
    @Nullable InetSocketAddress remote,
    boolean reuse,
    boolean broadcast,
    int receiveBufferBytes,
    List<Membership> memberships) {
  public static final int MOST_ROOM_BYTES = 32 << 20;

  private static final int USUAL_ROOM_BYTES = 256 << 10;

  public DatagramBinding disconnected() {
    return new DatagramBinding(local, null, reuse, broadcast, receiveBufferBytes, memberships);
  }

  /**
   * The memory that the kernel would give waiting datagrams, as a power of two of at most 32 MiB,
   * or 0 if that is no more than the usual 256 KiB. Linux allows twice the size that Java reports.
   */
  public int enlargedRoomBytes() {
    int room = (int) Math.min(2L * receiveBufferBytes, MOST_ROOM_BYTES);
    return room <= USUAL_ROOM_BYTES ? 0 : Integer.highestOneBit(room - 1) << 1;
  }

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
    public boolean endsWith(Membership left) {
      return group.equals(left.group)
          && (via == null || left.via == null || via.equals(left.via))
          && (Objects.equals(source, left.source)
              ? blocked == left.blocked
              : blocked && left.source == null);
    }
  }
}
