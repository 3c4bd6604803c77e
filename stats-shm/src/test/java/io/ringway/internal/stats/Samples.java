package io.ringway.internal.stats;

import io.ringway.internal.stats.format.Layout;
import io.ringway.internal.stats.parser.Peer;
import io.ringway.internal.stats.writer.SocketSlot;
import io.ringway.internal.stats.writer.Stats;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.zip.GZIPInputStream;

public final class Samples {
  public static final InetSocketAddress LOCAL =
      new InetSocketAddress(InetAddress.getLoopbackAddress(), 7000);
  public static final InetSocketAddress REMOTE =
      new InetSocketAddress(InetAddress.getLoopbackAddress(), 41000);

  private Samples() {}

  public static SocketSlot socket(Stats stats, Reason reason) {
    return stats.openSocket(Protocol.TCP, SocketState.CONNECTED, LOCAL, REMOTE, reason);
  }

  /** The peer of so many of those sockets. */
  public static Peer peer(long sockets, long kernelBytes) {
    return new Peer("tcp", "127.0.0.1:41000", 0, sockets, kernelBytes);
  }

  /** A segment that release 0.1.0 wrote. It is never regenerated. */
  public static ByteBuffer versionOne() {
    try (InputStream in =
        new GZIPInputStream(Samples.class.getResourceAsStream("version-1.stats.gz"))) {
      return ByteBuffer.wrap(in.readAllBytes()).order(Layout.ORDER);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
