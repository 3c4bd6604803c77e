package io.ringway.internal.udp;

import io.ringway.internal.spi.DatagramPort;
import io.ringway.internal.spi.DatagramSource;
import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.writer.SocketSlot;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Merges a socket's kernel queue and its sources into one fair sequence that keeps each sender's
 * order. Nothing here blocks. Used under the receive lock, except where a method says otherwise.
 */
final class DatagramInbox {
  /** The kernel charges each datagram more than this against the size that Java reports. */
  private static final int LEAST_KERNEL_CHARGE_BYTES = 128;

  private static final int NOT_COUNTED_YET = -1;

  private static final class Feed {
    final DatagramSource source;

    /** At most this many kernel datagrams may be older than the source's first. */
    int kernelFirst = NOT_COUNTED_YET;

    Feed(DatagramSource source) {
      this.source = source;
    }
  }

  final KernelTurns kernelTurns = new KernelTurns();
  final RecentSenders senders;

  private final Datagrams socket;
  private final DatagramChannel kernel;
  private Feed[] feeds = {};
  private int next;
  private volatile List<DatagramSource> sources = List.of();

  DatagramInbox(Datagrams socket, DatagramChannel kernel, int datagramsBeforeUpgrade) {
    this.socket = socket;
    this.kernel = kernel;
    senders = new RecentSenders(datagramsBeforeUpgrade);
  }

  /** A new list after each change. Any thread may ask. */
  List<DatagramSource> sources() {
    return sources;
  }

  boolean hasSources() {
    return feeds.length > 0;
  }

  void add(DatagramSource source) {
    Feed[] more = Arrays.copyOf(feeds, feeds.length + 1);
    more[feeds.length] = new Feed(source);
    replaceFeeds(more);
  }

  boolean remove(DatagramSource source) {
    int before = feeds.length;
    replaceFeeds(
        Arrays.stream(feeds).filter(feed -> !feed.source.equals(source)).toArray(Feed[]::new));
    return feeds.length < before;
  }

  void setAheadOfKernel(DatagramSource source, boolean ahead) {
    for (Feed feed : feeds) {
      if (feed.source.equals(source)) {
        feed.kernelFirst = ahead ? 0 : NOT_COUNTED_YET;
      }
    }
  }

  private void replaceFeeds(Feed[] changed) {
    feeds = changed;
    next = 0;
    sources = Arrays.stream(changed).map(feed -> feed.source).toList();
  }

  /** The kernel's channel must be non-blocking. A spinning caller will ask again at once. */
  @Nullable InetSocketAddress poll(ByteBuffer target, boolean spinning) throws IOException {
    if (kernelTurns.isKernelsTurn()) {
      InetSocketAddress sender = fromEndingOrKernel(target);
      return sender != null ? sender : fromSources(target);
    }
    InetSocketAddress sender = fromSources(target);
    if (sender == null && (spinning ? kernelTurns.isDue() : kernelTurns.isDueBeforeGivingUp())) {
      return fromEndingOrKernel(target);
    }
    return sender;
  }

  private @Nullable InetSocketAddress fromSources(ByteBuffer target) throws IOException {
    for (int left = feeds.length; left > 0; left--) {
      Feed feed = feeds[next];
      next = next + 1 == feeds.length ? 0 : next + 1;
      InetSocketAddress sender =
          feed.kernelFirst == 0 ? from(feed.source, target) : fromNewFeed(feed, target);
      if (sender != null) {
        return sender;
      }
    }
    return null;
  }

  /** The count ends the wait for an empty kernel queue, which other senders may never allow. */
  private @Nullable InetSocketAddress fromNewFeed(Feed feed, ByteBuffer target) throws IOException {
    if (!feed.source.isReady()) {
      return null;
    }
    if (feed.kernelFirst == NOT_COUNTED_YET) {
      feed.kernelFirst =
          kernel.getOption(StandardSocketOptions.SO_RCVBUF) / LEAST_KERNEL_CHARGE_BYTES + 1;
    }
    InetSocketAddress sender = fromEnding(target);
    if (sender != null) {
      return sender;
    }
    sender = fromKernel(target);
    feed.kernelFirst = sender == null ? 0 : feed.kernelFirst - 1;
    return sender != null ? sender : from(feed.source, target);
  }

  private @Nullable InetSocketAddress fromEndingOrKernel(ByteBuffer target) throws IOException {
    InetSocketAddress sender = fromEnding(target);
    return sender != null ? sender : fromKernel(target);
  }

  private @Nullable InetSocketAddress fromEnding(ByteBuffer target) {
    for (Feed feed : feeds) {
      if (feed.kernelFirst == 0 && feed.source.isEnding()) {
        InetSocketAddress sender = from(feed.source, target);
        if (sender != null) {
          return sender;
        }
      }
    }
    return null;
  }

  private @Nullable InetSocketAddress from(DatagramSource source, ByteBuffer target) {
    int start = target.position();
    InetSocketAddress sender = source.receive(target);
    // As the JDK does, pass over what an unconnected socket may not accept.
    while (sender != null && !DatagramPermissions.mayAccept(sender) && !socket.isConnected()) {
      target.put(start, new byte[target.position() - start]).position(start);
      sender = source.receive(target);
    }
    if (sender != null) {
      kernelTurns.onSourceDelivered();
      SocketSlot counters = socket.counters();
      counters.add(Counter.RX_ACCELERATED_PACKETS, 1);
      counters.add(Counter.RX_ACCELERATED_BYTES, target.position() - start);
      counters.recordReceived(target.position() - start);
    }
    return sender;
  }

  private @Nullable InetSocketAddress fromKernel(ByteBuffer target) throws IOException {
    kernelTurns.beforeLook();
    InetSocketAddress sender = receiveFromKernel(target);
    kernelTurns.afterLook(sender != null, feeds.length);
    return sender;
  }

  /** Blocks if the kernel's channel does. */
  @Nullable InetSocketAddress receiveFromKernel(ByteBuffer target) throws IOException {
    int start = target.position();
    boolean guarded = socket.interrupts().enter();
    try {
      var sender = (InetSocketAddress) kernel.receive(target);
      if (sender != null) {
        onKernelDatagram(sender, target.position() - start, !target.hasRemaining());
      }
      return sender;
    } finally {
      socket.interrupts().leave(guarded);
    }
  }

  /** The JDK adaptor's receive, with its timeout. */
  void receiveFromKernel(DatagramPacket packet) throws IOException {
    int leastRoom = packet.getLength();
    boolean guarded = socket.interrupts().enter();
    try {
      kernel.socket().receive(packet);
      int bytes = packet.getLength();
      onKernelDatagram((InetSocketAddress) packet.getSocketAddress(), bytes, bytes >= leastRoom);
    } finally {
      socket.interrupts().leave(guarded);
    }
  }

  private void onKernelDatagram(InetSocketAddress sender, int bytes, boolean filledBuffer) {
    socket.kernelQueue().onReceived(bytes, filledBuffer);
    SocketSlot counters = socket.counters();
    counters.add(Counter.RX_KERNEL_PACKETS, 1);
    counters.add(Counter.RX_KERNEL_BYTES, bytes);
    counters.recordReceived(bytes);
    if (senders.note(sender)) {
      for (DatagramPort port : socket.ports()) {
        port.onKernelSenders();
      }
    }
  }
}
