package io.ringway.internal.spi;

import io.ringway.internal.stats.DataPath;
import io.ringway.internal.stats.Reason;
import io.ringway.internal.stats.writer.SocketSlot;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.spi.SelectorProvider;
import java.util.List;

/** A bound datagram socket as a device sees it. Any thread may call any method, and none blocks. */
public interface DatagramEndpoint {
  DatagramBinding binding();

  /** A new object after each change to the socket, and the same one until then. */
  SendOptions sendOptions() throws IOException;

  /** The kernel socket's, or -1. Only for reading options, as a close may free it at any time. */
  int descriptor();

  /** The owner to name when opening a ring's counters. The socket counts its own traffic. */
  SocketSlot counters();

  /** The JDK's provider. */
  SelectorProvider kernelProvider();

  /** Starts the source as soon as no thread sleeps in a kernel receive, perhaps at once. */
  void offer(DatagramSource source);

  /** Stops the source as soon as no receive is copying from it, perhaps at once. */
  void withdraw(DatagramSource source);

  /** Makes the blocked thread and every selector look at the sources again. */
  void wake();

  /** Runs a short task as soon as no send is in progress, and keeps sends out meanwhile. */
  void betweenSends(Runnable task);

  /** Runs a short task as soon as no receive is copying or asleep in the kernel alone. */
  void betweenReceives(Runnable task);

  /**
   * For such a task. Says whether all that the kernel delivers from now on is newer than what the
   * source holds. If not, the kernel's queue goes ahead of its next datagram, as for a new source.
   */
  void setAheadOfKernel(DatagramSource source, boolean ahead);

  /** Whether the process wants every datagram on the kernel for now. */
  boolean isHeldOnKernel();

  /** Some of the addresses from which the kernel has delivered datagrams of late. */
  List<InetSocketAddress> recentSenders();

  /** Shows in the stats that the socket uses this path. */
  void enterPath(DataPath path);

  /** Shows the socket on the kernel again, unless it shows another device's path. */
  void leavePath(DataPath path, Reason reason);

  /** Records why the socket is on the kernel, if that is what it shows. */
  void explain(Reason reason);

  /** Moves the gauge of bytes that wait in the socket's sources. */
  void addQueuedBytes(long change);
}
