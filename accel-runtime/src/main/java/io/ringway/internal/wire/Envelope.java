package io.ringway.internal.wire;

import static io.ringway.internal.wire.Headers.ETHERNET_BYTES;
import static io.ringway.internal.wire.Headers.IP_BYTES;
import static io.ringway.internal.wire.Headers.UDP_BYTES;

import java.nio.ByteBuffer;

/** What every frame from one socket to one host has in common. */
public record Envelope(
    long sourceMac,
    long destinationMac,
    int source,
    int destination,
    int sourcePort,
    int tos,
    int ttl) {

  /**
   * Writes the headers in front of a payload that lies {@link Headers#PLAIN_BYTES} into the frame,
   * and returns the frame's length. Routers may fragment it, since nobody here learns a path's MTU.
   */
  public int seal(ByteBuffer frames, int offset, int destinationPort, int payloadLength, int id) {
    putMac(frames, offset + Headers.ETHERNET_DESTINATION, destinationMac);
    putMac(frames, offset + Headers.ETHERNET_SOURCE, sourceMac);
    frames.putShort(offset + Headers.ETHERNET_TYPE, (short) Headers.TYPE_IPV4);
    int udpLength = UDP_BYTES + payloadLength;
    putIp(frames, offset + ETHERNET_BYTES, udpLength, id);
    putUdp(frames, offset + ETHERNET_BYTES + IP_BYTES, destinationPort, udpLength);
    return Headers.PLAIN_BYTES + payloadLength;
  }

  private void putIp(ByteBuffer frames, int ip, int udpLength, int id) {
    frames.put(ip + Headers.IP_VERSION_AND_LENGTH, (byte) Headers.IPV4_WITHOUT_OPTIONS);
    frames.put(ip + Headers.IP_TOS, (byte) tos);
    frames.putShort(ip + Headers.IP_TOTAL_LENGTH, (short) (IP_BYTES + udpLength));
    frames.putShort(ip + Headers.IP_ID, (short) id);
    frames.putShort(ip + Headers.IP_FRAGMENT, (short) 0);
    frames.put(ip + Headers.IP_TTL, (byte) ttl);
    frames.put(ip + Headers.IP_PROTOCOL, (byte) Headers.PROTOCOL_UDP);
    frames.putShort(ip + Headers.IP_CHECKSUM, (short) 0);
    frames.putInt(ip + Headers.IP_SOURCE, source);
    frames.putInt(ip + Headers.IP_DESTINATION, destination);
    int sum = Checksum.fold(Checksum.sum(frames, ip, IP_BYTES));
    frames.putShort(ip + Headers.IP_CHECKSUM, (short) ~sum);
  }

  private void putUdp(ByteBuffer frames, int udp, int destinationPort, int length) {
    frames.putShort(udp + Headers.UDP_SOURCE_PORT, (short) sourcePort);
    frames.putShort(udp + Headers.UDP_DESTINATION_PORT, (short) destinationPort);
    frames.putShort(udp + Headers.UDP_LENGTH, (short) length);
    frames.putShort(udp + Headers.UDP_CHECKSUM, (short) 0);
    long pseudoHeader = Checksum.pseudoHeader(source, destination, length);
    int sum = Checksum.fold(pseudoHeader + Checksum.sum(frames, udp, length));
    // Zero would mean "no checksum", so it is sent in its other form.
    frames.putShort(udp + Headers.UDP_CHECKSUM, (short) (sum == 0xFFFF ? sum : ~sum));
  }

  private static void putMac(ByteBuffer frames, int offset, long mac) {
    frames.putShort(offset, (short) (mac >>> 32)).putInt(offset + Short.BYTES, (int) mac);
  }
}
