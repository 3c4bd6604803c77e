package io.ringway.internal.jdk;

import java.net.InetSocketAddress;
import jdk.jfr.FlightRecorder;

/**
 * Gives Flight Recorder the {@code jdk.SocketRead} and {@code jdk.SocketWrite} events of calls that
 * never reach the JDK's channel. Until a process first records, each call here is one load.
 */
public final class SocketEvents {
  /** In place of a start time. */
  public static final long NOT_RECORDED = Long.MIN_VALUE;

  private static final boolean HAS_RECORDER = ModuleLayer.boot().findModule("jdk.jfr").isPresent();

  private SocketEvents() {}

  public static long beginRead() {
    return hasStarted() ? JdkSocketEvent.READ.begin() : NOT_RECORDED;
  }

  public static long beginWrite() {
    return hasStarted() ? JdkSocketEvent.WRITE.begin() : NOT_RECORDED;
  }

  /** A negative count is the end of the stream. */
  public static void endRead(long start, long bytes, InetSocketAddress peer, long timeoutMillis) {
    JdkSocketEvent.READ.end(start, bytes, peer, timeoutMillis);
  }

  public static void endWrite(long start, long bytes, InetSocketAddress peer) {
    JdkSocketEvent.WRITE.end(start, bytes, peer, 0);
  }

  public static boolean hasStarted() {
    return HAS_RECORDER && FlightRecorder.isInitialized();
  }
}
