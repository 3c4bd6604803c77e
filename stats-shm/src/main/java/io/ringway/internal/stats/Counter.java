package io.ringway.internal.stats;

import java.util.Locale;

/** The table of counters. The segment, the reader and the reference page all follow from it. */
public enum Counter {
  SOCKETS_OPENED(Group.PROCESS, Kind.COUNTER, "sockets", "Sockets opened since the start."),
  SOCKETS_OPEN(Group.PROCESS, Kind.GAUGE, "sockets", "Sockets open now."),
  SOCKETS_UNLISTED(
      Group.PROCESS,
      Kind.GAUGE,
      "sockets",
      "Open sockets beyond the slot limit. They count in the totals, up to a second late."),
  SOCKETS_HELD(
      Group.PROCESS,
      Kind.COUNTER,
      "sockets",
      "Times that a socket was held on the kernel because acceleration was off, here or at a connection's peer."),
  ACCELERATION_ENABLED(
      Group.PROCESS,
      Kind.GAUGE,
      "flag",
      "1 unless ringway-stats acceleration has switched the process off."),

  RX_KERNEL_BYTES(Group.SOCKET_RX, Kind.COUNTER, "bytes", "Bytes received through the kernel."),
  RX_KERNEL_PACKETS(
      Group.SOCKET_RX, Kind.COUNTER, "packets", "Reads or datagrams received through the kernel."),
  RX_ACCELERATED_BYTES(Group.SOCKET_RX, Kind.COUNTER, "bytes", "Bytes received past the kernel."),
  RX_ACCELERATED_PACKETS(
      Group.SOCKET_RX, Kind.COUNTER, "packets", "Reads or datagrams received past the kernel."),
  RX_WOULD_BLOCK(Group.SOCKET_RX, Kind.COUNTER, "calls", "Reads that found nothing."),
  RX_QUEUED_BYTES(
      Group.SOCKET_RX, Kind.GAUGE, "bytes", "Bytes in rings that the program has yet to read."),
  TX_KERNEL_BYTES(Group.SOCKET_TX, Kind.COUNTER, "bytes", "Bytes sent through the kernel."),
  TX_KERNEL_PACKETS(
      Group.SOCKET_TX, Kind.COUNTER, "packets", "Writes or datagrams sent through the kernel."),
  TX_ACCELERATED_BYTES(Group.SOCKET_TX, Kind.COUNTER, "bytes", "Bytes sent past the kernel."),
  TX_ACCELERATED_PACKETS(
      Group.SOCKET_TX, Kind.COUNTER, "packets", "Writes or datagrams sent past the kernel."),
  TX_WOULD_BLOCK(Group.SOCKET_TX, Kind.COUNTER, "calls", "Writes that found no room."),
  TX_QUEUED_BYTES(
      Group.SOCKET_TX, Kind.GAUGE, "bytes", "Bytes in rings that the peer has yet to read."),

  RING_PACKETS(Group.RING_RX, Kind.COUNTER, "packets", "Packets taken from the completion queue."),
  RING_STRIDES(
      Group.RING_RX, Kind.COUNTER, "strides", "Strides consumed in a striding receive queue."),
  RING_FILLERS(
      Group.RING_RX,
      Kind.COUNTER,
      "entries",
      "Filler completions, each ending a buffer that the next packet did not fit."),
  RING_BUFFERS_CONSUMED(Group.RING_RX, Kind.COUNTER, "buffers", "Receive buffers used up."),
  RING_OUT_OF_BUFFER_DROPS(
      Group.RING_RX,
      Kind.COUNTER,
      "packets",
      "Datagrams dropped because no receive buffer was posted."),
  RING_SOFTWARE_DROPS(
      Group.RING_RX,
      Kind.COUNTER,
      "packets",
      "Datagrams that reached a ring but could not be given to their socket."),
  RING_KERNEL_DROPS(
      Group.RING_RX,
      Kind.COUNTER,
      "packets",
      "Datagrams that the kernel dropped at a socket, mostly because its queue was full."),
  RING_KERNEL_DISCARDS(
      Group.RING_RX,
      Kind.COUNTER,
      "packets",
      "Datagrams unread in the kernel's queue at a socket's close or connect, or at exit."),
  RING_ERROR_COMPLETIONS(
      Group.RING_RX, Kind.COUNTER, "entries", "Completions that failed or were invalid."),
  RING_LOST_PEERS(
      Group.RING_RX,
      Kind.COUNTER,
      "connections",
      "Fabric connections that were reset because the peer died or fell silent."),
  RING_SPACE_DOORBELLS(
      Group.RING_RX, Kind.COUNTER, "doorbells", "Times that a writer waiting for room was woken."),
  RING_BUFFERS(Group.RING_RX, Kind.GAUGE, "buffers", "Buffers in the ring's pool."),
  RING_BUFFERS_POSTED(Group.RING_RX, Kind.GAUGE, "buffers", "Buffers posted to the receive queue."),
  RING_DOORBELLS(
      Group.RING_TX, Kind.COUNTER, "doorbells", "Times that a sleeping reader was woken."),
  RING_CREDIT_STALLS(
      Group.RING_TX, Kind.COUNTER, "stalls", "Times that a fabric writer used up its credit."),
  RING_BACKLOG_BYTES(
      Group.RING_TX,
      Kind.COUNTER,
      "bytes",
      "Bytes sent through the backlog because the ring was full."),
  RING_KERNEL_RETURNS(
      Group.RING_TX,
      Kind.COUNTER,
      "switches",
      "Times that a writer went back to the kernel because ringway.memory.limit left no room for a ring or a backlog."),

  POOL_SIZE(Group.POOL, Kind.GAUGE, "bytes", "The most that the pool may hand out."),
  POOL_IN_USE(Group.POOL, Kind.GAUGE, "bytes", "What the pool has handed out now."),
  POOL_HIGH_MARK(Group.POOL, Kind.GAUGE, "bytes", "The most that was ever in use at once."),
  POOL_FAILED_REQUESTS(
      Group.POOL, Kind.COUNTER, "requests", "Requests that the pool refused: buffer exhaustion."),

  SELECTOR_SPIN_HITS(Group.SELECTOR, Kind.COUNTER, "waits", "Waits that ended while spinning."),
  SELECTOR_SLEEPS(Group.SELECTOR, Kind.COUNTER, "waits", "Waits that went to sleep in the kernel.");

  /** A counter only grows, and has a rate. A gauge is a level. The ordinal is stored. */
  public enum Kind {
    COUNTER,
    GAUGE
  }

  /** Counters that one thread writes. Two groups never share a cache line. */
  public enum Group {
    PROCESS(Scope.PROCESS),
    SOCKET_RX(Scope.SOCKET),
    SOCKET_TX(Scope.SOCKET),
    RING_RX(Scope.RING),
    RING_TX(Scope.RING),
    POOL(Scope.POOL),
    SELECTOR(Scope.SELECTOR);

    final Scope scope;

    Group(Scope scope) {
      this.scope = scope;
    }
  }

  public final Group group;
  private final Kind kind;
  private final String unit;
  private final String help;
  private final String key = name().toLowerCase(Locale.ROOT);

  Counter(Group group, Kind kind, String unit, String help) {
    this.group = group;
    this.kind = kind;
    this.unit = unit;
    this.help = help;
  }

  /** The name in the segment, in JSON and in CSV. */
  public String key() {
    return key;
  }

  public Scope scope() {
    return group.scope;
  }

  public Kind kind() {
    return kind;
  }

  public String unit() {
    return unit;
  }

  public String help() {
    return help;
  }
}
