package io.ringway.internal.device.xdp.rx;

import io.ringway.internal.config.Setting;
import io.ringway.internal.device.xdp.bpf.FlowKey;
import io.ringway.internal.device.xdp.bpf.Umem;
import io.ringway.internal.ring.CqManager;
import io.ringway.internal.ring.RingWriter;
import io.ringway.internal.service.MemoryBudget;
import io.ringway.internal.service.Services;
import io.ringway.internal.spi.DatagramBinding;
import io.ringway.internal.spi.DatagramEndpoint;
import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.DataPath;
import io.ringway.internal.stats.writer.Slot;
import io.ringway.internal.trace.Flow;
import io.ringway.internal.trace.Heading;
import io.ringway.internal.trace.Payload;
import io.ringway.internal.trace.Tracer;
import io.ringway.internal.waiting.Arm;
import io.ringway.internal.waiting.Doorbells;
import io.ringway.internal.wire.FrameParser;
import io.ringway.internal.wire.Ipv4;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One socket's datagrams, in a regular RQ of its own. Whoever polls a queue plays the ring's
 * writer, and the flow tag is the socket's port. A packet is the sender's address and port, and
 * then the payload. On the data path the monitor is held for one copy at most.
 */
public final class Inbox {
  private static final int SENDER_PORT = Integer.BYTES;
  private static final int PAYLOAD = SENDER_PORT + Character.BYTES;
  private static final int CACHED_SENDERS = 64;

  private final DatagramEndpoint socket;
  private final MemoryBudget budget;
  private final Tracer tracer;
  private final Slot counters;
  private final long[] senderKeys = new long[CACHED_SENDERS];
  private final @Nullable InetSocketAddress[] senders = new InetSocketAddress[CACHED_SENDERS];

  // The same ring, except for a while after the inbox has grown.
  private InboxRing oldest;
  private InboxRing newest;

  private Set<FlowKey> blocked = Set.of();
  private boolean closed;
  private boolean exiting;

  /** So many of the oldest datagrams are in the drop counter already. */
  private int countedAtExit;

  // A writer stores this and then loads the arms' state; a selector does the opposite.
  private volatile int queued;
  private volatile InboxArm[] arms = {};

  private Inbox(DatagramEndpoint socket, Services services, Slot counters, InboxRing ring) {
    this.socket = socket;
    this.counters = counters;
    budget = services.budget();
    tracer = services.tracer();
    oldest = ring;
    newest = ring;
  }

  /** Returns null at the memory limit. */
  public static @Nullable Inbox open(DatagramEndpoint socket, Services services)
      throws IOException {
    int depth = services.settings().get(Setting.XDP_DEPTH);
    String manager = CqManager.nameFor(InboxRing.geometry(depth));
    Slot counters = services.stats().openRing(socket.counters(), manager);
    InboxRing ring = null;
    try {
      ring = InboxRing.open(depth, counters, services.budget());
      return ring == null ? null : new Inbox(socket, services, counters, ring);
    } finally {
      if (ring == null) {
        counters.close();
      }
    }
  }

  /** Follows a larger SO_RCVBUF, if there is memory for that. */
  public synchronized void growFor(DatagramBinding binding) {
    int depth = binding.enlargedRoomBytes() / Umem.CHUNK_BYTES;
    if (closed || depth <= newest.depth) {
      return;
    }
    try {
      InboxRing deeper = InboxRing.open(depth, counters, budget);
      if (deeper != null) {
        newest.next = deeper;
        newest = deeper;
        leaveDrainedRings();
      }
    } catch (IOException outOfDescriptorsOrMemory) {
      // The present ring goes on serving, and counts what it cannot hold.
    }
  }

  public boolean isEmpty() {
    return queued == 0;
  }

  /** Returns false if the inbox has closed, and so can count nothing. */
  boolean put(FrameParser datagram, ByteBuffer frames) {
    if (!store(datagram, frames)) {
      return false;
    }
    for (InboxArm arm : arms) {
      arm.ringIfArmed();
    }
    return true;
  }

  private synchronized boolean store(FrameParser datagram, ByteBuffer frames) {
    if (closed || isBlocked(datagram)) {
      return !closed;
    }
    int length = datagram.payloadLength();
    if (Tracer.isOn()) {
      Flow flow = new Flow(socket.counters(), DataPath.XDP, datagram.target(), datagram.sender());
      tracer.datagram(Heading.RX, flow, Payload.of(frames, datagram.payloadOffset(), length));
    }
    int at = newest.claim(PAYLOAD + length);
    if (at == RingWriter.FULL) {
      counters.add(Counter.RING_SOFTWARE_DROPS, 1);
      return true;
    }
    ByteBuffer memory = newest.memory;
    memory.putInt(at, datagram.source()).putChar(at + SENDER_PORT, (char) datagram.sourcePort());
    memory.put(at + PAYLOAD, frames, datagram.payloadOffset(), length);
    newest.writer.commit(PAYLOAD + length, datagram.destinationPort());
    changeQueued(1, length);
    return true;
  }

  /** Moves the oldest datagram into the buffer, cut to its room. Null if there is none. */
  public synchronized @Nullable InetSocketAddress take(ByteBuffer target) {
    if (!poll()) {
      return null;
    }
    ByteBuffer memory = oldest.memory;
    int at = oldest.reader.packetOffset();
    int bytes = Math.min(oldest.reader.packetLength() - PAYLOAD, target.remaining());
    target.put(target.position(), memory, at + PAYLOAD, bytes).position(target.position() + bytes);
    InetSocketAddress sender = sender(memory.getInt(at), memory.getChar(at + SENDER_PORT));
    release();
    return sender;
  }

  /** Datagrams that match these keys are unwanted, so leaving them out is no drop. */
  public synchronized void block(Set<FlowKey> keys) {
    blocked = keys;
  }

  public synchronized void dropAll() {
    while (poll()) {
      if (countedAtExit == 0) {
        counters.add(Counter.RING_SOFTWARE_DROPS, 1);
      }
      release();
    }
  }

  /** Counts what is unread as dropped, yet leaves it for a shutdown hook. Returns how many. */
  public synchronized int settleAtExit() {
    if (closed || exiting) {
      return 0;
    }
    exiting = true;
    countedAtExit = queued;
    counters.add(Counter.RING_SOFTWARE_DROPS, countedAtExit);
    return countedAtExit;
  }

  public Arm openArm(Doorbells doorbells, Pump pump, Runnable onReady) {
    InboxArm arm = new InboxArm(this, socket, QueueDoorbell.join(doorbells, pump), onReady);
    add(arm);
    return arm;
  }

  private synchronized void add(InboxArm arm) {
    arms = Stream.concat(Arrays.stream(arms), Stream.of(arm)).toArray(InboxArm[]::new);
  }

  synchronized void remove(InboxArm arm) {
    arms = Arrays.stream(arms).filter(held -> !held.equals(arm)).toArray(InboxArm[]::new);
  }

  /** Returns how many unread datagrams it counted as dropped. */
  public synchronized int close() {
    int stranded = queued - countedAtExit;
    dropAll();
    closed = true;
    counters.close();
    newest.close();
    return stranded;
  }

  private boolean isBlocked(FrameParser datagram) {
    if (!blocked.isEmpty()) {
      for (FlowKey key : blocked) {
        if (key.matches(datagram)) {
          return true;
        }
      }
    }
    return false;
  }

  private InetSocketAddress sender(int address, int port) {
    long key = (long) address << Character.SIZE | port;
    int place = (address ^ port) & (CACHED_SENDERS - 1);
    InetSocketAddress sender = senders[place];
    if (sender == null || senderKeys[place] != key) {
      sender = new InetSocketAddress(Ipv4.toAddress(address), port);
      senders[place] = sender;
      senderKeys[place] = key;
    }
    return sender;
  }

  private void release() {
    if (countedAtExit > 0) {
      countedAtExit--;
    }
    changeQueued(-1, PAYLOAD - oldest.reader.packetLength());
    oldest.reader.release();
    leaveDrainedRings();
  }

  private void leaveDrainedRings() {
    while (oldest.next != null && !oldest.poll()) {
      InboxRing drained = oldest;
      oldest = oldest.next;
      drained.close();
    }
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // Only the monitor's holder writes it.
  private void changeQueued(int datagrams, int bytes) {
    queued += datagrams;
    socket.addQueuedBytes(bytes);
  }

  private boolean poll() {
    return !isEmpty() && oldest.poll();
  }
}
