package io.ringway.internal.config;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.List;

/** An IPv4 or IPv6 network, such as {@code 10.0.0.0/8}. */
public record Cidr(InetAddress base, int prefixLength) {
  public Cidr {
    if (prefixLength < 0 || prefixLength > base.getAddress().length * Byte.SIZE) {
      throw new IllegalArgumentException("/" + prefixLength + " does not fit " + base);
    }
  }

  /**
   * Parses a network, or a bare address as a network of one. Never looks up a name.
   *
   * @throws IllegalArgumentException if the text is neither
   */
  public static Cidr parse(String text) {
    int slash = text.indexOf('/');
    InetAddress base = literal(slash < 0 ? text : text.substring(0, slash));
    int bits = base.getAddress().length * Byte.SIZE;
    return new Cidr(base, slash < 0 ? bits : (int) Text.number(text.substring(slash + 1), bits));
  }

  private static InetAddress literal(String text) {
    try {
      if (text.indexOf(':') >= 0) {
        // In brackets the JDK takes nothing but an IPv6 literal.
        return InetAddress.getAllByName(text.startsWith("[") ? text : "[" + text + "]")[0];
      }
      List<String> octets = Text.split(text, ".");
      byte[] bytes = new byte[octets.size()];
      for (int i = 0; i < bytes.length; i++) {
        bytes[i] = (byte) Text.number(octets.get(i), 255);
      }
      if (bytes.length != 4 || !String.join(".", octets).equals(text)) {
        throw new UnknownHostException(text);
      }
      return InetAddress.getByAddress(bytes);
    } catch (UnknownHostException e) {
      throw new IllegalArgumentException(text + " is not an IP address", e);
    }
  }

  public boolean contains(InetAddress address) {
    byte[] network = base.getAddress();
    byte[] candidate = address.getAddress();
    if (network.length != candidate.length) {
      return false;
    }
    for (int i = 0; i * Byte.SIZE < prefixLength; i++) {
      int mask = (0xff00 >> Math.min(Byte.SIZE, prefixLength - i * Byte.SIZE)) & 0xff;
      if (((network[i] ^ candidate[i]) & mask) != 0) {
        return false;
      }
    }
    return true;
  }

  @Override
  public String toString() {
    return base.getHostAddress() + "/" + prefixLength;
  }
}
