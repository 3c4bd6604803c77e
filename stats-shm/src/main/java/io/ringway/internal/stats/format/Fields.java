package io.ringway.internal.stats.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ringway.internal.stats.Text;
import io.ringway.internal.stats.format.Layout.Address;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** The two composite fields of the segment: text and socket addresses. */
public final class Fields {
  private Fields() {}

  /** Stores a 16-bit length and UTF-8, cut between characters if the field is too small. */
  public static void putText(ByteBuffer memory, int offset, int fieldBytes, String text) {
    byte[] bytes = text.getBytes(UTF_8);
    int length = Math.min(bytes.length, fieldBytes - Short.BYTES);
    while (length < bytes.length && (bytes[length] & 0xc0) == 0x80) {
      length--;
    }
    memory.putShort(offset, (short) length).put(offset + Short.BYTES, bytes, 0, length);
  }

  /** Loads text, made safe to print. */
  public static String getText(ByteBuffer memory, int offset, int fieldBytes) {
    byte[] bytes = new byte[Math.min(getUnsignedShort(memory, offset), fieldBytes - Short.BYTES)];
    memory.get(offset + Short.BYTES, bytes);
    return Text.printable(new String(bytes, UTF_8));
  }

  public static int getUnsignedShort(ByteBuffer memory, int offset) {
    return Short.toUnsignedInt(memory.getShort(offset));
  }

  public static void putAddress(
      ByteBuffer memory, int offset, @Nullable InetSocketAddress address) {
    if (address == null || address.isUnresolved()) {
      memory.putShort(offset + Address.LENGTH, (short) 0);
      return;
    }
    InetAddress host = address.getAddress();
    byte[] octets = host.getAddress();
    memory
        .putShort(offset + Address.LENGTH, (short) octets.length)
        .putShort(offset + Address.PORT, (short) address.getPort())
        .putInt(offset + Address.SCOPE_ID, host instanceof Inet6Address v6 ? v6.getScopeId() : 0)
        .put(offset + Address.OCTETS, octets);
  }

  public static @Nullable InetSocketAddress getAddress(ByteBuffer memory, int offset) {
    int length = memory.getShort(offset + Address.LENGTH);
    if (length != 4 && length != 16) {
      return null;
    }
    byte[] octets = new byte[length];
    memory.get(offset + Address.OCTETS, octets);
    int scopeId = memory.getInt(offset + Address.SCOPE_ID);
    try {
      InetAddress host =
          length == 16 && scopeId > 0
              ? Inet6Address.getByAddress(null, octets, scopeId)
              : InetAddress.getByAddress(octets);
      return new InetSocketAddress(host, getUnsignedShort(memory, offset + Address.PORT));
    } catch (UnknownHostException e) {
      throw new AssertionError("4 and 16 are legal lengths", e);
    }
  }
}
