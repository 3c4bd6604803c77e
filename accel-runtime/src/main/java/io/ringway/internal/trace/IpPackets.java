package io.ringway.internal.trace;

import java.net.Inet4Address;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;

/** Wraps bytes in the IP and TCP or UDP headers that they never had. */
final class IpPackets {
  static final int FIN = 0x01;
  static final int SYN = 0x02;
  static final int RST = 0x04;
  static final int PSH = 0x08;
  static final int ACK = 0x10;

  private static final int IPV4_BYTES = 20;
  private static final int IPV6_BYTES = 40;
  private static final int TCP_BYTES = 20;
  private static final int UDP_BYTES = 8;
  private static final int MAX_LENGTH = 0xFFFF;

  static final int MAX_SEGMENT_BYTES = MAX_LENGTH - IPV4_BYTES - TCP_BYTES;

  private static final int TCP = 6;
  private static final int UDP = 17;
  private static final int TCP_CHECKSUM = 16;
  private static final int UDP_CHECKSUM = 6;
  private static final int IPV4_CHECKSUM = 10;
  private static final int DONT_FRAGMENT = 0x4000;
  private static final byte HOPS = 64;

  /** The largest window scale, and a pad: a ring and its backlog hold far more than 64 KiB. */
  private static final byte[] SYN_OPTIONS = {3, 3, 14, 1};

  private IpPackets() {}

  static byte[] tcp(
      InetSocketAddress from,
      InetSocketAddress to,
      int sequence,
      int acknowledged,
      int flags,
      byte[] bytes) {
    byte[] options = (flags & SYN) != 0 ? SYN_OPTIONS : new byte[0];
    int headerBytes = TCP_BYTES + options.length;
    ByteBuffer segment = ByteBuffer.allocate(headerBytes + bytes.length).putInt(ports(from, to));
    segment.putInt(sequence).putInt(acknowledged);
    segment.put((byte) ((headerBytes / Integer.BYTES) << 4)).put((byte) flags);
    segment.putShort((short) MAX_LENGTH).putInt(0).put(options).put(bytes);
    return ip(from, to, TCP, segment.array(), TCP_CHECKSUM);
  }

  static byte[] udp(InetSocketAddress from, InetSocketAddress to, byte[] bytes) {
    ByteBuffer datagram = ByteBuffer.allocate(UDP_BYTES + bytes.length).putInt(ports(from, to));
    datagram.putShort((short) datagram.capacity()).putShort((short) 0).put(bytes);
    return ip(from, to, UDP, datagram.array(), UDP_CHECKSUM);
  }

  private static int ports(InetSocketAddress from, InetSocketAddress to) {
    return (from.getPort() << Short.SIZE) | to.getPort();
  }

  private static byte[] ip(
      InetSocketAddress from, InetSocketAddress to, int protocol, byte[] body, int checksumAt) {
    boolean four =
        from.getAddress() instanceof Inet4Address && to.getAddress() instanceof Inet4Address;
    byte[] source = octets(from, four);
    byte[] target = octets(to, four);
    int length = body.length;
    short checksum = fold(sum(source) + sum(target) + protocol + length + sum(body));
    // In UDP a zero means that there is no checksum.
    ByteBuffer.wrap(body).putShort(checksumAt, checksum == 0 && protocol == UDP ? -1 : checksum);

    ByteBuffer header = ByteBuffer.allocate(four ? IPV4_BYTES : IPV6_BYTES);
    if (four) {
      header.putShort((short) 0x4500).putShort((short) (IPV4_BYTES + length)).putInt(DONT_FRAGMENT);
      header.put(HOPS).put((byte) protocol).putShort((short) 0).put(source).put(target);
      header.putShort(IPV4_CHECKSUM, fold(sum(header.array())));
    } else {
      header.putInt(6 << 28).putShort((short) length).put((byte) protocol).put(HOPS);
      header.put(source).put(target);
    }
    return ByteBuffer.allocate(header.capacity() + length).put(header.array()).put(body).array();
  }

  private static byte[] octets(InetSocketAddress address, boolean four) {
    byte[] octets = address.getAddress().getAddress();
    return four || octets.length == 16
        ? octets
        : ByteBuffer.allocate(16).putLong(0).putInt(0xFFFF).put(octets).array();
  }

  private static long sum(byte[] bytes) {
    long sum = 0;
    for (int i = 0; i < bytes.length; i++) {
      sum += (long) Byte.toUnsignedInt(bytes[i]) << (i % 2 == 0 ? Byte.SIZE : 0);
    }
    return sum;
  }

  private static short fold(long sum) {
    while (sum > MAX_LENGTH) {
      sum = (sum & MAX_LENGTH) + (sum >>> Short.SIZE);
    }
    return (short) ~sum;
  }
}
