package io.ringway.internal.stats.format;

import io.ringway.internal.stats.Text;
import io.ringway.internal.stats.format.Layout.Address;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** Where an error came from: an address of any family, which carries its own length. */
public final class Source {
  static final int NO_FAMILY = 0;
  public static final int INTERNET = 1;
  static final int UNIX = 2;

  public static final Source UNKNOWN = new Source(NO_FAMILY, 0, new byte[0]);

  public final int family;

  /** Of the whole address. {@link #data} is shorter if a segment had no room for all of it. */
  public final int length;

  public final byte[] data;

  public Source(int family, int length, byte[] data) {
    this.family = family;
    this.length = length;
    this.data = data;
  }

  public static Source of(InetSocketAddress address) {
    ByteBuffer data = ByteBuffer.allocate(Address.BYTES).order(Layout.ORDER);
    Fields.putAddress(data, 0, address);
    return new Source(INTERNET, Address.BYTES, data.array());
  }

  /** A Unix socket's name: a path, or a zero and an abstract name, or no bytes if it has none. */
  public static Source unix(byte[] name) {
    return new Source(UNIX, name.length, name.clone());
  }

  public boolean isKnown() {
    return family != NO_FAMILY;
  }

  /** Safe to print. Anything less than the whole address ends in "...", and nothing else does. */
  @Override
  public String toString() {
    if (family == NO_FAMILY) {
      return "unknown";
    } else if (family == UNIX) {
      return "unix:" + unixName() + (data.length < length ? "..." : "");
    }
    InetSocketAddress address =
        family == INTERNET && data.length >= Address.BYTES
            ? Fields.getAddress(ByteBuffer.wrap(data).order(Layout.ORDER), 0)
            : null;
    return address == null ? "..." : Text.address(address);
  }

  private String unixName() {
    if (data.length == 0) {
      return "";
    }
    boolean isAbstract = data[0] == 0;
    String name = Text.escape(Arrays.copyOfRange(data, isAbstract ? 1 : 0, data.length));
    // A name must not pass for an abstract one, or for one that was cut.
    name = name.replaceAll("^@", "\\\\x40").replaceAll("(?<=\\.\\.)\\.$", "\\\\x2e");
    return isAbstract ? "@" + name : name;
  }
}
