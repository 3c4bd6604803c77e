package io.ringway.internal.wire;

import static io.ringway.internal.wire.Headers.ETHERNET_BYTES;
import static io.ringway.internal.wire.Headers.IP_BYTES;
import static io.ringway.internal.wire.Headers.UDP_BYTES;

import java.net.InetSocketAddress;
import java.nio.ByteBuffer;

/**
 * Finds the UDP datagram in an Ethernet frame, and reads no byte outside the frame whatever it
 * holds. The accessors describe the last frame that was a {@link Verdict#DATAGRAM}.
 */
public final class FrameParser {
  private static final int MAX_VLAN_TAGS = 2;
  private static final int NO_CHECKSUM = 0;

  private final boolean acceptsPartialChecksums;

  private int source;
  private int destination;
  private int sourcePort;
  private int destinationPort;
  private int payloadOffset;
  private int payloadLength;

  /**
   * A partial checksum covers the pseudo-header alone. A kernel leaves the rest to its NIC, and a
   * veth, which has none, delivers the frame like that.
   */
  public FrameParser(boolean acceptsPartialChecksums) {
    this.acceptsPartialChecksums = acceptsPartialChecksums;
  }

  public Verdict parse(ByteBuffer frames, int offset, int length) {
    int end = offset + length;
    int header = offset + ETHERNET_BYTES;
    for (int tags = 0; header <= end; tags++, header += Headers.VLAN_TAG_BYTES) {
      int type = frames.getChar(header - Short.BYTES);
      if (type == Headers.TYPE_IPV4) {
        return parseIp(frames, header, end - header);
      }
      if (tags == MAX_VLAN_TAGS || (type != Headers.TYPE_VLAN && type != Headers.TYPE_OUTER_VLAN)) {
        return Verdict.NOT_IPV4;
      }
    }
    return Verdict.TRUNCATED;
  }

  private Verdict parseIp(ByteBuffer frames, int ip, int available) {
    if (available < IP_BYTES) {
      return Verdict.TRUNCATED;
    }
    int versionAndLength = Byte.toUnsignedInt(frames.get(ip + Headers.IP_VERSION_AND_LENGTH));
    if (versionAndLength >>> 4 != 4) {
      return Verdict.NOT_IPV4;
    }
    int headerLength = (versionAndLength & 0xF) * Integer.BYTES;
    int totalLength = frames.getChar(ip + Headers.IP_TOTAL_LENGTH);
    // Less than is available is fine: Ethernet pads short frames.
    if (headerLength < IP_BYTES || totalLength < headerLength || totalLength > available) {
      return Verdict.FALSE_LENGTH;
    }
    if (Checksum.fold(Checksum.sum(frames, ip, headerLength)) != Checksum.CORRECT) {
      return Verdict.BAD_IP_CHECKSUM;
    }
    if (frames.get(ip + Headers.IP_PROTOCOL) != Headers.PROTOCOL_UDP) {
      return Verdict.NOT_UDP;
    }
    if ((frames.getChar(ip + Headers.IP_FRAGMENT) & Headers.FRAGMENT_BITS) != 0) {
      return Verdict.FRAGMENT;
    }
    source = frames.getInt(ip + Headers.IP_SOURCE);
    destination = frames.getInt(ip + Headers.IP_DESTINATION);
    return Ipv4.isMartian(source, destination)
        ? Verdict.MARTIAN_SOURCE
        : parseUdp(frames, ip + headerLength, totalLength - headerLength);
  }

  private Verdict parseUdp(ByteBuffer frames, int udp, int available) {
    if (available < UDP_BYTES) {
      return Verdict.FALSE_LENGTH;
    }
    int length = frames.getChar(udp + Headers.UDP_LENGTH);
    if (length < UDP_BYTES || length > available) {
      return Verdict.FALSE_LENGTH;
    }
    sourcePort = frames.getChar(udp + Headers.UDP_SOURCE_PORT);
    if (!checksumHolds(frames, udp, length)) {
      return Verdict.BAD_UDP_CHECKSUM;
    }
    destinationPort = frames.getChar(udp + Headers.UDP_DESTINATION_PORT);
    payloadOffset = udp + UDP_BYTES;
    payloadLength = length - UDP_BYTES;
    return Verdict.DATAGRAM;
  }

  private boolean checksumHolds(ByteBuffer frames, int udp, int length) {
    int stated = frames.getChar(udp + Headers.UDP_CHECKSUM);
    long pseudoHeader = Checksum.pseudoHeader(source, destination, length);
    return stated == NO_CHECKSUM
        || (acceptsPartialChecksums && stated == Checksum.fold(pseudoHeader))
        || Checksum.fold(pseudoHeader + Checksum.sum(frames, udp, length)) == Checksum.CORRECT;
  }

  /** Also holds after {@link Verdict#BAD_UDP_CHECKSUM}. */
  public InetSocketAddress sender() {
    return new InetSocketAddress(Ipv4.toAddress(source), sourcePort);
  }

  public InetSocketAddress target() {
    return new InetSocketAddress(Ipv4.toAddress(destination), destinationPort);
  }

  public int source() {
    return source;
  }

  public int destination() {
    return destination;
  }

  public int sourcePort() {
    return sourcePort;
  }

  public int destinationPort() {
    return destinationPort;
  }

  public int payloadOffset() {
    return payloadOffset;
  }

  public int payloadLength() {
    return payloadLength;
  }
}
