package io.ringway.internal.spi;

import java.io.IOException;
import java.net.NetworkInterface;
import java.net.StandardSocketOptions;
import java.nio.channels.DatagramChannel;

/**
 * The options that shape a datagram's headers and route, for a device that writes its own.
 *
 * @param multicastInterface an index, or 0 if the routing table chooses
 */
public record SendOptions(
    int tos, int multicastTtl, boolean multicastLoop, int multicastInterface) {

  public static SendOptions of(DatagramChannel kernel) throws IOException {
    NetworkInterface via = kernel.getOption(StandardSocketOptions.IP_MULTICAST_IF);
    return new SendOptions(
        kernel.getOption(StandardSocketOptions.IP_TOS),
        kernel.getOption(StandardSocketOptions.IP_MULTICAST_TTL),
        kernel.getOption(StandardSocketOptions.IP_MULTICAST_LOOP),
        via == null ? 0 : via.getIndex());
  }
}
